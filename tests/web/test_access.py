import pytest

import wattcast
from wattcast.web.access import Access

TOKEN = "a-long-enough-secret"


@pytest.mark.parametrize(
    ("host", "names"), [("0.0.0.0", None), ("::", None), ("", None), ("192.0.2.1", None), ("127.0.0.1", "a.example")]
)
def test_other_machines_are_let_in_only_with_a_token(host, names):
    with pytest.raises(wattcast.InputError, match="needs a token"):
        Access.checked(host, None, names)
    assert not Access.checked(host, TOKEN, names).admits("", {})


@pytest.mark.parametrize("token", ["", "short", "with spaces in it, and long"])
def test_a_weak_token_is_refused(token):
    with pytest.raises(wattcast.InputError, match="16 or more"):
        Access.checked("127.0.0.1", token, None)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("other.example", 421),
        ("localhost.other.example", 421),
        ("127.0.0.1.other.example:8000", 421),
        ("localhost:80@other.example", 421),
        ("192.0.2.1", 421),
    ],
)
def test_the_host_is_checked(server, host, status):
    assert server.get("/api/files", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"},
    ],
)
def test_another_site_can_change_nothing(server, headers):
    assert server.post("/api/files", files={"file": ("a.csv", b"a")}, headers=headers).status_code == 403


def test_another_site_may_only_link_here(server):
    def status(use):
        return server.get("/runs", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": use}).status_code

    assert (status("document"), status("iframe"), status("image")) == (200, 403, 403)
    assert "default-src 'self'" in server.get("/runs").headers["content-security-policy"]


def test_a_token_guards_everything_and_a_browser_can_log_in(start_server, page):
    server = start_server("--allow-host", "desk.example", token=TOKEN)
    for wrong in (
        {},
        {"authorization": f"Bearer {TOKEN}x"},
        {"cookie": "wattcast="},
        {"authorization": b"Bearer \xff"},
    ):
        assert {server.get(path, headers=wrong).status_code for path in ("/api/runs", "/openapi.json")} == {401}
        assert server.post("/api/files", files={"file": ("a.csv", b"a")}, headers=wrong).status_code == 401
        assert server.get("/runs/1/frame", headers=wrong).headers["location"] == "/login"

    server.headers["authorization"] = f"Bearer {TOKEN}"
    hosts = ("desk.example", "192.0.2.1:8000", "other.example")
    assert [server.get("/api", headers={"host": host}).status_code for host in hosts] == [200, 200, 421]
    file = server.upload(b"date,close\n2024-01-02,1\n2024-01-03,2\n")

    page.goto(server.address)
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    assert "not this server's token" in page.locator("form .error").inner_text()
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.locator(f"a[href='/files/{file}']").click()
    assert page.frame_locator("iframe").locator(".answer").inner_text().startswith("2 closes")
    [cookie] = page.context.cookies()
    assert cookie["httpOnly"] and TOKEN not in cookie["value"]
