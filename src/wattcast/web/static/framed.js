const main = document.querySelector("main");
new ResizeObserver(() => parent.postMessage(main.offsetHeight, "*")).observe(main);
