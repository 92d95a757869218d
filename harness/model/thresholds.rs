//! Every number that can change a mark, with its reason.

// Reading

/// More clauses than this after one line are a flood, and reading them all would only take time.
pub const MOST_CLAUSES: usize = 400;

/// In a shorter word than this, one other letter more often makes another word ("odd", "old") than a typo.
pub const SHORTEST_TYPO: usize = 4;
