//! Drives Chromium through its debugging pipe, with real keys and clicks.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    sent: u64,
}

impl Browser {
    /// `None` where there is no Chromium, which is an error in CI.
    pub fn start(profile: &Path) -> Option<Self> {
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let Some(chromium) = names.into_iter().find_map(|name| which::which(name).ok()) else {
            crate::common::lacks("chromium");
            return None;
        };
        // The pipe is the descriptors 3 and 4.
        let mut command = Command::new("sh");
        command.args(["-c", "exec \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh"]).arg(chromium);
        command.args([
            "--headless",
            "--remote-debugging-pipe",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
        ]);
        command.args(["--disable-sync", "--disable-background-networking", "--disable-component-update"]);
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", profile.display())).env("HOME", profile);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: None, sent: 0 };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].clone();
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": tab, "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        let phone = json!({ "width": 375, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", phone);
        Some(browser)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut request = json!({ "id": self.sent, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut reply = Vec::new();
            self.replies.read_until(0, &mut reply).unwrap();
            let reply: Value =
                serde_json::from_slice(reply.strip_suffix(&[0]).expect("Chromium ended")).unwrap();
            if reply["id"] == self.sent {
                return reply["result"].clone();
            }
        }
    }

    /// The value of a script, once the page has loaded. In it, `text(selector)` joins what is visible of that.
    fn value(&mut self, script: &str) -> Value {
        let text = "(selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility())\
            .map((it) => it.value ?? it.textContent.trim()).join()";
        let expression = format!("document.readyState === 'complete' ? ((text) => {script})({text}) : null");
        self.call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }))["result"]["value"].take()
    }

    /// Waits until a script has this value.
    #[track_caller]
    pub fn expect(&mut self, script: &str, expected: impl Into<Value>) {
        let (expected, give_up) = (expected.into(), Instant::now() + Duration::from_secs(30));
        while self.value(script) != expected {
            assert!(Instant::now() < give_up, "{script} is {}, not {expected}", self.value(script));
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn sees(&mut self, selector: &str, expected: &str) {
        self.expect(&format!("text({selector:?})"), expected);
    }

    pub fn open(&mut self, address: &str) {
        self.call("Page.navigate", json!({ "url": address }));
    }

    pub fn run(&mut self, script: &str) {
        self.value(script);
    }

    /// Returns once the page is a new one.
    pub fn reload(&mut self) {
        self.run("(window.old = true, location.reload())");
        self.expect("'old' in window", false);
    }

    pub fn click(&mut self, selector: &str) {
        let found = format!("document.querySelector({selector:?})");
        self.expect(&format!("!!{found}"), true);
        let spot = self.value(&format!(
            "({found}.scrollIntoView({{block: 'center'}}), {found}.getClientRects()[0].toJSON())"
        ));
        let [x, y] = ["x", "y"].map(|axis| spot[axis].as_f64().unwrap() + 4.0);
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 }),
            );
        }
    }

    /// `\r` is Enter, and `\t` is Tab.
    pub fn type_keys(&mut self, keys: &str) {
        for key in keys.chars() {
            let code = if key.is_control() { key as u32 } else { 0 };
            for kind in ["keyDown", "keyUp"] {
                let name = [(13, "Enter"), (9, "Tab")]
                    .iter()
                    .find(|it| it.0 == code)
                    .map_or(key.to_string(), |it| it.1.into());
                self.call(
                    "Input.dispatchKeyEvent",
                    json!({ "type": kind, "key": name, "text": key, "windowsVirtualKeyCode": code }),
                );
            }
        }
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe closes, and `wait` closes it.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
