//! The class page in Chromium, opened from the file system.

use std::path::PathBuf;
use std::time::Duration;

use super::course::{Course, capped, program, right};

/// Uses the page as a person would, and leaves what it saw in the title.
const VISIT: &str = r##"<script>
const seen = [];
const look = () => seen.push([...document.querySelectorAll("#class tbody tr")]
  .filter((row) => row.checkVisibility()).map((row) => row.cells[1].textContent).join());
const set = (id, value, event) => {
  document.getElementById(id).value = value;
  document.getElementById(id).dispatchEvent(new Event(event));
  look();
};
const score = document.querySelectorAll("#class th button")[2];
look();
score.click(); look();
score.click(); look();
set("search", "zoe", "input");
document.querySelector("[data-show=small]").click(); look();
set("show", ":review", "change");
seen.push(document.querySelectorAll("img").length);
seen.push([...document.querySelectorAll(".bar")].map((bar) => +(bar.querySelector("b") !== null)).join(""));
seen.push(document.documentElement.scrollWidth <= innerWidth);
document.title = seen.join(" | ");
</script>"##;

const MARKUP: &str = "=<img src=x onerror=alert(1)>";

fn chromium() -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let names = ["chromium", "chromium-browser", "google-chrome"];
    std::env::split_paths(&path)
        .flat_map(|folder| names.map(|name| folder.join(name)))
        .find(|file| file.is_file())
}

#[test]
fn the_table_sorts_and_filters_and_a_name_stays_text() {
    let Some(chromium) = chromium() else {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI needs chromium on the PATH");
        return eprintln!("skipped: there is no chromium on the PATH");
    };
    let course = Course::new();
    course.write(&format!("in/{MARKUP}_1_assignsubmission_file/a.pdf"), "%PDF-1.7");
    course.write("in/Ada_2_assignsubmission_file/a.c", right());
    course.write("in/Bo_3_assignsubmission_file/a.c", program("n > 100 ? 2 * n : 0"));
    course.write("in/Zoë_4_assignsubmission_file/a.c", capped());
    course.grade(&[]).code(1);
    assert!(course.grades()[0].starts_with("1,'=<img"));
    assert!(!course.file_of("1", "page").contains("<img"));
    course.write(
        "out/visit.html",
        course.read("out/index.html").replace("</body>", &format!("{VISIT}</body>")),
    );

    let mut browser = assert_cmd::Command::new(chromium);
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--window-size=500,800"]);
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", course.path("profile").display())).env("HOME", course.path(""));
    browser.arg("--dump-dom").arg(format!("file://{}", course.path("out/visit.html").display()));
    let page = browser.timeout(Duration::from_secs(120)).assert().success().get_output().stdout.clone();
    let page = String::from_utf8_lossy(&page);
    let title = page.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next()).unwrap();
    assert_eq!(title, "1,2,3,4 | 1,3,4,2 | 2,4,3,1 | 4 | 3 | 1 | 0 | 0000101001 | true");
}
