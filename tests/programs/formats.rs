//! The formats that other programs read, from a real run of a program that prints anything at all.

use super::student::Student;
use serde_json::Value;

const UNRULY: &str = r#"main() { getchar(); printf("<b>]]>&\033[2J%c\377\357\277\277\n```\n# x\n", 0); }"#;

fn output(source: &str, format: &str) -> (Student, String) {
    let student = Student::new("");
    let run = student.write("a.c", source).run().args(["a.c", "--format", format]).assert().code(1);
    let text = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text}");
    (student, text)
}

#[test]
fn junit_is_valid_xml() {
    let (student, xml) = output(UNRULY, "junit");
    let check = "import xml.etree.ElementTree as E; \
                 assert 'skipped' not in E.parse('r.xml').getroot().attrib and '<b>]]>&' in E.parse('r.xml').find('testsuite/testcase[@name=\\\"greets\\\"]/failure').text";
    student.write("r.xml", xml).shell(&format!("python3 -c \"{check}\""));
}

#[test]
fn markdown_keeps_the_output_in_a_code_block() {
    let (_, markdown) = output(UNRULY, "markdown");
    let parts: Vec<&str> = markdown.split("\n````").collect();
    assert!(parts[1].contains("<b>]]>&") && !parts[0].contains('<') && !parts[2].contains('<'), "{markdown}");
    assert!(
        markdown.starts_with("## greeting: 0 / 4\n") && markdown.ends_with("| greets | **fail** | 0 / 4 |\n")
    );
}

#[test]
fn gradescope_gets_a_test_for_each_rule() {
    let results: Value = serde_json::from_str(&output(UNRULY, "gradescope").1).unwrap();
    let test = &results["tests"][0];
    assert_eq!(
        (&results["score"], &test["max_score"], &test["status"]),
        (&0.0.into(), &4.0.into(), &"failed".into())
    );
    assert!(test["output"].as_str().unwrap().contains("<b>]]>&") && results["test_output_format"] == "text");
}

#[test]
fn each_format_shows_a_compile_error() {
    for format in ["junit", "markdown", "gradescope"] {
        let (_, text) = output("main() { x = 1; }", format);
        assert!(text.contains("does not compile") && text.contains("a.c:1:10: error"), "{text}");
    }
}
