//! Every number that can change a mark, with its reason.

// Reading

/// More clauses than this after one line are a flood, and reading them all would only take time.
pub const MOST_CLAUSES: usize = 400;

/// In a shorter word than this, one other letter more often makes another word ("odd", "old") than a typo.
pub const SHORTEST_TYPO: usize = 4;

// Suites with an outside reference

/// A case with variables is played on this many routes. One can be learnt by heart from a report, and a bug that
/// shows on half of all inputs slips through three once in eight times.
pub const ROUTES: usize = 3;

/// A longer row of numbers is a list, and not so many separate answers. An echo is looked for this far from
/// either end of the input.
pub const MOST_COLUMNS: usize = 8;

/// With more labelled numbers than this, the labels are data. The numbers then count as one list, which keeps
/// the time in step with the output.
pub const MOST_FACTS: usize = 40;

/// More different messages than this are texts that have to be spelled right, as Roman numerals are. Letter
/// grades and the like have six at most.
pub const MOST_VERDICTS: usize = 6;
