//! Decides verdicts. Nothing here does I/O.
