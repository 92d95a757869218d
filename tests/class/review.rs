//! The server of `harness review`, without a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::course::{Course, capped};
use crate::common::{HARNESS, run_in};

/// A running server, which is killed when this is dropped.
pub struct Review {
    process: Child,
    pub address: String,
}

impl Review {
    pub fn start(course: &Course) -> Self {
        let mut command = Command::new(HARNESS);
        command.arg("review").arg(course.path("out")).arg("--no-open");
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address }
    }

    /// `127.0.0.1:port`, and the secret.
    fn parts(&self) -> (&str, &str) {
        self.address.trim_start_matches("http://").trim_end_matches('/').split_once('/').unwrap()
    }

    /// Gives the status and the whole response.
    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.parts().0).unwrap();
        let length = body.len();
        let request = format!(
            "{start} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn get(&self, path: &str) -> (u16, String) {
        let (host, secret) = self.parts();
        self.send(&format!("GET /{secret}/{path}"), &format!("Host: {host}"), "")
    }

    /// Changes a student's whole score from what a page showed.
    fn give(&self, student: &str, was: &str, now: &str, origin: &str) -> u16 {
        let (host, secret) = self.parts();
        let fields = |points: &str| -> Value {
            json!({ "points": points, "undecided": "", "comment": "", "days-late": "", "main": "", "checked": "" })
        };
        let change = json!({ "subject": { "who": { "student": student }, "rules": [] }, "was": fields(was), "now": fields(now) });
        let headers = format!("Host: {host}\r\nOrigin: {origin}\r\nContent-Type: application/json");
        self.send(&format!("POST /{secret}/decide"), &headers, &change.to_string()).0
    }

    fn origin(&self) -> String {
        format!("http://{}", self.parts().0)
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn only_the_printed_address_is_answered_and_only_with_the_class() {
    let course = Course::new();
    course.write("in/ada/page.html", "<script>alert(1)</script>");
    course.write("in/ada/report #1.pdf", "%PDF-1.7");
    course.write("in/ada/notes.txt", "");
    course.grade(&[]).code(1);
    std::fs::remove_file(course.path("out/sources/ada/notes.txt")).unwrap();
    std::os::unix::fs::symlink(course.path("suite/solution.c"), course.path("out/sources/ada/notes.txt"))
        .unwrap();
    let review = Review::start(&course);
    let (host, secret) = review.parts();
    assert!(host.starts_with("127.0.0.1:"));

    for path in ["/", "/grades.csv", &format!("/{}/", &secret[1..])] {
        assert_eq!(review.send(&format!("GET {path}"), &format!("Host: {host}"), "").0, 403);
    }
    assert_eq!(review.send(&format!("GET /{secret}/"), "Host: site.example", "").0, 403);
    for origin in ["http://site.example", "http://127.0.0.1", "null"] {
        assert_eq!(review.give("ada", "", "1", origin), 403);
    }
    for path in [
        "../suite/solution.c",
        "sources/ada/%2e%2e/%2e%2e/%2e%2e/suite/solution.c",
        ".harness/class.json",
        "sources/ada/notes.txt",
    ] {
        assert_eq!(review.get(path).0, 404, "{path}");
    }
    let page = review.get("students/ada.html").1;
    assert!(
        page.contains("sources/ada/report%20%231.pdf")
            && !page.contains("<script>alert")
            && !page.contains("Twice")
    );
    assert!(review.get("sources/ada/report%20%231.pdf").1.contains("content-type: application/pdf"));
    let file = review.get("sources/ada/page.html").1;
    assert!(file.contains("content-type: text/plain") && file.contains("nosniff"));
}

#[test]
fn edits_by_hand_and_regrades_go_on_beside_it_and_a_kill_loses_nothing() {
    let course = Course::new();
    course.write("in/ada.pdf", "%PDF-1.7");
    course.write("in/bo.pdf", "%PDF-1.7");
    course.write("export.csv", "Student,ID,SIS Login ID,Lab (1)\nPoints Possible,,,20\nA,1,ada,\nB,2,bo,\n");
    course.grade(&["--gradebook", "export.csv"]).code(1);
    let review = Review::start(&course);
    let by_hand = "# Mine.\n[[decision]]\nstudent = 'bo'\npoints = 2 # generous\n";
    course.write("out/decisions.toml", by_hand);
    assert_eq!(review.give("bo", "", "9", &review.origin()), 409);
    assert_eq!(review.give("ada", "", "7", &review.origin()), 200);
    assert!(course.read("out/decisions.toml").starts_with(by_hand));
    assert!(course.read("out/upload.csv").ends_with("A,1,ada,14\r\nB,2,bo,4\r\n"));

    let whole = course.read("out/decisions.toml");
    course.write("out/decisions.toml", "[[decision");
    assert!(review.get("").1.contains("line 1") && review.give("ada", "7", "8", &review.origin()) == 500);
    assert_eq!(course.read("out/decisions.toml"), "[[decision");
    course.write("out/decisions.toml", whole);

    course.write("in/cy.c", capped());
    course.grade(&[]).code(1);
    assert_eq!(review.get("students/cy.html").0, 200);
    assert_eq!(review.give("ada", "7", "8", &review.origin()), 200);
    drop(review);
    course.write(
        "out/decisions.toml",
        course.read("out/decisions.toml").replace("# generous", "\ncomment = 'Fine.'"),
    );
    drop(Review::start(&course));
    assert!(course.file_of("bo", "feedback").contains("Fine."));
    course.grade(&[]).code(1);
    assert_eq!(course.grades(), ["ada,ada,8,10,0,,", "bo,bo,2,10,0,,", "cy,cy,6,10,0,6,0"]);
}

#[test]
fn a_folder_with_no_class_is_refused_and_left_alone() {
    let course = Course::new();
    let (status, _, error) = run_in(&course.path(""), &["review", "suite", "--no-open"]);
    assert!(
        status == 2 && error.contains("holds no graded class") && !course.path("suite/.harness").exists()
    );
}
