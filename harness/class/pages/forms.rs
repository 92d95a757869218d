//! The forms of `harness review`. Each stands for one table of `decisions.toml`.

use crate::class::decisions::edit::{self, Fields, Subject};
use crate::class::decisions::{Who, most};
use crate::class::groups::Bug;
use crate::class::layout::Late;
use crate::class::mark::Row;
use crate::class::marked::Class;
use crate::model::language::Language;
use crate::model::report::points;
use crate::submission::some_of;

#[derive(Debug, Default)]
pub struct Form {
    pub title: String,
    pub about: String,
    /// The most points that can be given. `None` if the form takes none.
    pub most: Option<f64>,
    /// The keys that the form offers beside the points and the comment, even while they are not set.
    offers: Vec<&'static str>,
    /// The files among which `main` chooses.
    pub files: Vec<String>,
    subject: Subject,
    saved: Fields,
}

impl Form {
    fn new(class: &Class, subject: Subject, title: &str) -> Self {
        Self {
            title: title.into(),
            saved: edit::fields(&class.decisions, &subject),
            subject,
            ..Self::default()
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.offers.contains(&key) || !self.value(key).is_empty()
    }

    pub fn value(&self, key: &str) -> &str {
        self.saved.get(key).map_or("", String::as_str)
    }

    /// What the page's script sends back with a change.
    pub fn state(&self) -> String {
        serde_json::json!({ "subject": self.subject, "was": self.saved }).to_string()
    }
}

pub fn late(class: &Class) -> Form {
    Form { offers: vec!["per-day"], ..Form::new(class, Subject::default(), "Late penalty") }
}

pub fn for_group(class: &Class, bug: &Bug) -> Vec<Form> {
    let subject = Subject { who: Some(Who::Group(bug.id.clone())), ..Subject::default() };
    let form = match bug.is_question {
        true => Form {
            offers: vec!["undecided"],
            ..Form::new(class, subject.clone(), "Your answer, for the whole group")
        },
        false => Form { title: "For the whole group".into(), ..for_bug(class, &subject, bug) },
    };
    with_the_others(class, &subject, vec![form])
}

/// One for each bug, and one for the submission as a whole.
pub fn for_student(class: &Class, index: usize, row: &Row) -> Vec<Form> {
    let (handin, done) = class.submission(index);
    let who = Some(Who::Student(row.student.id.clone()));
    let subject = Subject { who, rules: Vec::new(), submission: Some(done.fingerprint.clone()) };
    let mut files: Vec<_> = done.files.iter().filter(|file| Language::of(file).is_some()).cloned().collect();
    let offers = [
        (files.len() > 1).then_some("main"),
        (handin.late != Late::No || class.decisions.late.is_some()).then_some("days-late"),
        (!done.remarks.doubts.is_empty()).then_some("checked"),
    ];
    let whole = Form::new(class, subject.clone(), "The whole score");
    files.extend(
        Some(whole.value("main").to_string()).filter(|main| !main.is_empty() && !files.contains(main)),
    );
    let whole =
        Form { most: Some(row.max_score), offers: offers.into_iter().flatten().collect(), files, ..whole };
    let forms = row.bugs.iter().map(|bug| Form { title: bug.says.clone(), ..for_bug(class, &subject, bug) });
    with_the_others(class, &subject, forms.chain([whole]).collect())
}

fn for_bug(class: &Class, subject: &Subject, bug: &Bug) -> Form {
    let mut rules = bug.rules.clone();
    rules.sort();
    let open = if bug.undecided > 0.0 {
        format!(", and left {} to you", points(bug.undecided))
    } else {
        String::new()
    };
    let about = format!("For {}, the harness gave {}{open}.", some_of(&bug.rules), points(bug.points));
    Form { about, most: Some(bug.max_points), ..Form::new(class, Subject { rules, ..subject.clone() }, "") }
}

/// Adds a form for each decision that was written by hand about other rules.
fn with_the_others(class: &Class, subject: &Subject, mut forms: Vec<Form>) -> Vec<Form> {
    for decision in subject.who.iter().flat_map(|who| class.decisions.of(who)) {
        let rules = &decision.rules;
        if forms.iter().all(|form| form.subject.rules != *rules) {
            let title = if rules.is_empty() { "The whole score".into() } else { some_of(rules) };
            let form = Form::new(class, Subject { rules: rules.clone(), ..subject.clone() }, &title);
            forms.push(Form { most: Some(most(&class.saved.blank, rules)), ..form });
        }
    }
    forms
}
