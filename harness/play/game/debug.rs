use crate::judge::referee::misses::misses;
impl super::Table<'_> {
    pub fn dump(&self) {
        let all = std::env::var("REFEREE_DEBUG").unwrap();
        eprintln!(
            "runs {} steps {} variants {:?}",
            self.runs.len(),
            self.runs.iter().map(|r| r.steps.len()).sum::<usize>(),
            self.variants.iter().map(|&v| &self.suite[v].flag).collect::<Vec<_>>()
        );
        if all == "0" {
            return;
        }
        for (id, (run, reading)) in self.runs.iter().zip(&self.readings).enumerate() {
            let ms = misses(&self.referee(), id, run, reading);
            eprintln!(
                "== run {id} {:?} steps {} read {} {:?} misses {}",
                run.case.map(|c| &self.suite[c].name),
                run.steps.len(),
                reading.len(),
                run.transcript.ending,
                ms.len()
            );
            for (at, step) in run.steps.iter().enumerate() {
                let own: Vec<_> = ms.iter().filter(|m| m.at.step == at).collect();
                if all != "2" && own.is_empty() {
                    continue;
                }
                eprintln!(
                    "  {at} <{}> {:?}",
                    step.typed(),
                    step.output.text.chars().take(400).collect::<String>()
                );
                if let Some(r) = reading.get(at) {
                    eprintln!(
                        "     {:?} {:?} {}",
                        r.cue,
                        r.slip,
                        r.events
                            .iter()
                            .map(|e| format!(
                                "{}{}[{}]",
                                if e.skipped.is_some() { "~" } else { "" },
                                e.event.tag(),
                                e.marks
                                    .iter()
                                    .map(|m| format!(
                                        "{}={}:{:?}",
                                        self.suite[m.fact].name, m.expected, m.shown
                                    ))
                                    .collect::<Vec<_>>()
                                    .join(" ")
                            ))
                            .collect::<Vec<_>>()
                            .join(" ")
                    );
                }
                for m in own {
                    eprintln!(
                        "     MISS {} {:?}",
                        format!("{:?}", m.problem).split('[').next().unwrap(),
                        m.suspects.iter().map(|s| &self.suite[s.1].id).collect::<Vec<_>>()
                    );
                }
            }
        }
    }
}
