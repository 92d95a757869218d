//! Recognises a function that is meant to be a required one, under a name that is nearly right.

use super::outline::{Function, Outline};

/// The function of this name, or else the one whose name comes nearest. Those in `taken` are no near miss.
pub fn meant<'a>(name: &str, taken: &[&str], outline: &'a Outline) -> Option<&'a Function> {
    let others = outline.functions.iter().filter(|function| !taken.contains(&function.name.as_str()));
    let near = others.filter_map(|function| Some((distance(name, &function.name)?, function)));
    let exact = outline.functions.iter().find(|function| function.name == name);
    exact.or_else(|| near.min_by_key(|(distance, _)| *distance).map(|(_, function)| function))
}

/// How far apart two names are, if they are near: the same words in any order, case or spelling,
/// with at most one left out or added.
fn distance(wanted: &str, found: &str) -> Option<usize> {
    let (wanted, mut found) = (words(wanted), words(found));
    let letters = strsim::damerau_levenshtein(&wanted.concat(), &found.concat());
    if letters == 0 || (letters == 1 && wanted.concat().len() >= 8) {
        return Some(letters);
    }
    let mut missing = 0;
    for word in &wanted {
        match found.iter().position(|other| is_same_word(word, other)) {
            Some(at) => drop(found.remove(at)),
            None => missing += 1,
        }
    }
    let odd = missing + found.len();
    (odd <= 1 && missing < wanted.len()).then_some(2 + odd * 100 + letters)
}

fn is_same_word(a: &str, b: &str) -> bool {
    let shorter = a.len().min(b.len());
    a == b
        || (shorter >= 3 && (a.starts_with(b) || b.starts_with(a)))
        || (shorter >= 5 && strsim::damerau_levenshtein(a, b) == 1)
}

/// The words of a name in `snake_case` or `CamelCase`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = '_';
    for c in name.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push('_');
        }
        spaced.extend(c.to_lowercase());
        previous = c;
    }
    spaced.split('_').filter(|word| !word.is_empty()).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_are_told_from_other_functions() {
        for near in
            ["is_seed_valid", "isValidSeed", "isvalidseed", "valid_seed", "is_vaild_seed", "validate_seed"]
        {
            assert!(distance("is_valid_seed", near).is_some(), "{near}");
        }
        for other in ["is_valid_name", "is_valid_feet", "is_valid_bet", "read_seed", "main"] {
            assert_eq!(distance("is_valid_seed", other), None, "{other}");
        }
        assert!(distance("calculate_net_height", "calc_net_height").is_some());
        assert_eq!(distance("play", "main"), None);
    }
}
