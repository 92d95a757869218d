//! Places in a suite's lists, each of a type of its own. A suite is indexed by them: `suite[case].name`.

macro_rules! ids {
    ($($(#[$about:meta])* $name:ident),*) => {$(
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);
    )*};
}

ids! {
    /// Among all rules, the dropped ones too.
    RuleId,
    CaseId,
    EventId,
    FactId,
    VariantId
}
