{
  const main = document.querySelector("main");
  const tellHeight = () => parent.postMessage(main.offsetHeight, "*");
  new ResizeObserver(tellHeight).observe(main);
  tellHeight(); // A frame that is out of sight is not observed.
}
