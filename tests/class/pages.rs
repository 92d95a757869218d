//! The pages in Chromium, on a screen as narrow as a phone's.

use super::browser::Browser;
use super::course::{Course, capped, program, right};
use super::review::Review;

const MARKUP: &str = "=<img src=x onerror=alert(1)>";
const FITS: &str = "document.documentElement.scrollWidth <= innerWidth";
const NAMES: &str = "#rows bdi";

#[test]
fn offline_the_table_is_sorted_and_filtered_and_stays_so() {
    let course = Course::new();
    let Some(mut browser) = Browser::start(&course.path("profile")) else { return };
    let long_id = "9".repeat(60);
    course.write(
        &format!("in/{MARKUP}_{long_id}_assignsubmission_file/a b.c"),
        format!("// </pre>{MARKUP}\nint main() {{ oops }}"),
    );
    course.write("in/Ada_2_assignsubmission_file/a.c", right());
    course.write("in/Bø_3_assignsubmission_file/a.c", program("n > 100 ? 2 * n : 0"));
    course.write("in/Zoë_4_assignsubmission_file/a.c", capped());
    course.grade(&[]).code(1);
    assert!(course.grades()[0].contains(",'=<img"));

    browser.open(&format!("file://{}", course.path("out/index.html").display()));
    browser.sees(NAMES, &format!("{MARKUP},Ada,Bø,Zoë"));
    browser.expect(FITS, true);
    browser.click("th:nth-child(3) button");
    browser.click("th:nth-child(3) button");
    browser.sees(NAMES, &format!("Ada,Zoë,Bø,{MARKUP}"));
    browser.click("#search");
    browser.type_keys("o");
    browser.sees(NAMES, &format!("Zoë,Bø,{MARKUP}"));

    browser.click("#rows tr:not([hidden]) a");
    browser.sees("h1 bdi", "Zoë");
    browser.sees(".source .string", r#""Number? ","%d","Twice: %d\n""#);
    browser.type_keys("n");
    browser.sees("h1 bdi", "Bø");
    browser.click("#next");
    browser.sees("h1 bdi", MARKUP);
    browser.click("pre.cites a");
    browser.expect("text('.line:target').endsWith('int main() { oops }')", true);
    browser.expect(&format!("{FITS} && !document.images.length"), true);

    browser.run("history.go(-4)");
    browser.sees(NAMES, &format!("Zoë,Bø,{MARKUP}"));
    browser.click("#rows tr:not([hidden]) a");
    browser.click("nav a");
    browser.sees("#search", "o");
    browser.click("#search");
    browser.type_keys(" large");
    browser.sees("#shown", "Showing 0 of 4.");
    browser.click("[data-show=small]");
    browser.sees(NAMES, "Bø");
}

#[test]
fn in_review_a_group_is_decided_once_and_that_can_be_undone() {
    let course = Course::new();
    let Some(mut browser) = Browser::start(&course.path("profile")) else { return };
    course.write("in/ada.c", capped());
    course.write("in/bo.c", capped().replace("Number", "Zahl"));
    course.write("in/cy.pdf", "%PDF-1.7");
    course.grade(&[]).code(1);
    let review = Review::start(&course);

    browser.open(&review.address);
    browser.click("#next");
    browser.sees("#members .number", "6,6");
    browser.expect(FITS, true);
    browser.type_keys("e9\r");
    browser.expect("text('#status').includes('from 0 to 4 points')", true);
    browser.run("document.activeElement.select()");
    browser.type_keys("2,5\r");
    browser.sees("#members .number", "8.5,8.5");
    browser.click("textarea");
    browser.type_keys("<b>Nearly</b>");
    browser.click("#next");
    browser.sees("h1", "cy");
    assert_eq!(course.grades()[..2], ["ada,ada,8.5,10,0,6,2.5", "bo,bo,8.5,10,0,6,2.5"]);
    assert!(course.file_of("bo", "feedback").contains("large (2.5 / 4): <b>Nearly</b>"));

    browser.type_keys("p");
    browser.sees("#position", "1 of 2 in the review list");
    browser.reload();
    browser.sees("form [name]", "2.5,<b>Nearly</b>");
    browser.type_keys("u");
    browser.sees("form [name]", "2.5,");
    browser.click("#undo");
    browser.sees("#members .number", "6,6");
    assert_eq!(course.grades()[0], "ada,ada,6,10,0,6,0");
}
