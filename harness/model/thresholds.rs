//! Every number that can change a mark, with its reason.

// Reading

/// More clauses than this after one line are a flood, and reading them all would only take time.
pub const MOST_CLAUSES: usize = 400;

/// A game prints far less than this after one line, unless it floods the screen.
pub const MOST_BYTES: usize = 32 << 10;

/// A step with more numbers than this is spraying them.
pub const MOST_NUMBERS: usize = 64;

/// Four facts in a row of a table rise by the same step now and then, as in "0, 1, +2, 3". Five hardly ever do.
pub const SHORTEST_SCALE: usize = 5;

/// A round has about ten facts, so a line with more numbers than this is a list.
pub const LONGEST_ROW: usize = 16;

/// A round has three draws at most, and may show each twice. More lines than this in the same words are a table.
pub const MOST_ALIKE: usize = 6;

/// A prompt is known by this many last lines at most: enough for a menu of three and its question.
pub const PROMPT_LINES: usize = 4;

/// A slot is known after three sightings, because one number can match by chance in two.
pub const SIGHTINGS: usize = 3;

/// The share of a slot's numbers that have to be a fact for the slot to carry it. The echo of a bet equals
/// the points lost in about six turns of ten, and stays below this.
pub const NEARLY_ALL: f64 = 0.8;

/// Whether a thing has been seen often enough, and on nearly all occasions.
pub fn is_usual(sightings: usize, occasions: usize) -> bool {
    sightings >= SIGHTINGS && sightings as f64 >= NEARLY_ALL * occasions as f64
}

/// Words go with a result when more than this share of their uses do. Three right pairs and one wrong make
/// three quarters, and words that two results share make half.
pub const MOST: f64 = 0.7;

/// A share below this can be chance, such as a total that happens to equal a throw.
pub const FEW: f64 = 0.1;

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

// Refereeing a game

/// A fault has to repeat, because one step can be misread.
pub const REPEATS: usize = 2;

/// How many right occurrences each situation is credited with when situations compete to explain the same
/// misses, so that two out of two does not outweigh a hundred out of two hundred.
pub const BENEFIT_OF_DOUBT: usize = 4;

/// Fair draws are failed only for something that they do less often than this.
pub const BY_CHANCE: f64 = 1e-9;

/// A new game is blamed for misses that would all come after it less often than this. It only decides which rule
/// pays, so it need not be as strict.
pub const UNLIKELY: f64 = 1e-4;

/// One draw in this many may be misread.
pub const MISREAD: usize = 500;

/// Two fair runs start with this many equal draws less often than [`BY_CHANCE`], even for a range of 30.
pub const DRAWS_ALIKE: usize = 7;

/// How many explanations of one step are tried before the search keeps to the best so far. A known wording needs a
/// few, and five times as many mend no more marks.
pub const MOST_EXPLANATIONS: usize = 120;

/// A doubted slot is tried on this many steps with a miss, and as many without. A kind of turn that comes once in ten
/// is then nearly always among them.
pub const STEPS_TRIED: usize = 24;

/// What an explanation of a step pays for each thing that it has to assume. Only their order matters: an
/// explanation with fewer misses wins, and the small costs choose among those with as many.
pub mod cost {
    /// A number in a slot that is not known yet, out of order, or not the foretold draw.
    pub const DOUBT: u32 = 8;
    /// A wrong number that follows from another miss, or a number that is left over.
    pub const MINOR: u32 = 30;
    /// A wrong number, or a branch that goes the other way.
    pub const MISS: u32 = 100;
    /// A number that is not there: a wrong constant is likelier than a hidden throw.
    pub const OMISSION: u32 = MISS + 2 * DOUBT;
    /// A draw or a new total that is shown and not explained, which has to outweigh the branch that would explain it.
    pub const EXTRA_DRAW: u32 = MISS + MINOR;
    /// Another prompt or ending than the program is seen to be at, which outweighs any two misses.
    pub const OUT_OF_STEP: u32 = 3 * MISS;
    /// What the cost of a habit is divided by, so that two habits are likelier than one new miss.
    pub const HABIT: u32 = 3;
}

// Playing a game

/// The lines of a run that only shows the wording: enough for each kind of turn to come up. So it is also how far
/// back the last showing of a running value is looked for.
pub const WARM_UP_LINES: usize = 18;

/// The lines of a run that has to wait for its situation to come by chance, if its case allows no more.
pub const COVERING_LINES: usize = 120;

/// Situations that are waited for come up in each other's runs, so a wave needs no more runs than this for them.
pub const MOST_COVERING_RUNS: usize = 10;

/// The lines of a short route, where a case gives no `within`.
pub const SHORT: usize = 6;

/// How many lines the search for one route may play in memory: before it has met the situation's kind of event,
/// which is far commoner than the situation, and after.
pub const SEARCH_LINES: [usize; 2] = [2_000, 12_000];

/// A run is stopped when it has printed this much, since all runs are kept. The longest then has 3 kB for each line.
pub const MOST_RUN_BYTES: usize = 2 << 20;

/// More pauses in a row than this are a loop.
pub const MOST_PAUSES: usize = 12;

/// A program that reads on when the game is over gets Enter this often, as at a last "Press any key".
pub const CLOSING_PAUSES: usize = 2;

/// The rarest situation comes up once in about 150 rounds, so this many lines miss it once in a million.
pub const MOST_LINES: usize = 5000;

/// One wave plays each case, one repeats each miss, and the rest are for situations that come by chance.
pub const MOST_WAVES: usize = 6;

// Games of chance

/// Each test of a die fails a fair one at most this often. With up to eight dice, and the tests of the seed
/// and of twins, that is less than once in a million gradings.
pub const FALSE_ALARM: f64 = 1e-7;

/// Each route is played at least this often. A bug that shows on a third of the draws then slips through ten
/// routes of one draw each less than once in a million times.
pub const ROUNDS: usize = 4;

/// The most runs that are spent on one question: on seeing every face, or on the hidden draws of one game. At a
/// few milliseconds each, that is about a second.
pub const MOST_RUNS: usize = 300;

/// A formula or a range has to fit this many draws. A wrong one fits each by a chance of a half at most.
pub const FEWEST_SAMPLES: usize = 12;

/// Up to a deck of cards, every value is tried. Of more, a stretch whose ends play alike is taken to be alike.
pub const TRIED_IN_FULL: u32 = 52;
