//! Draws the words of one field.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::inputs::pattern::Letters;
use crate::inputs::random::{Random, pick};
use crate::inputs::value::Value;

/// How the letters of a word follow one another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Texture {
    Random,
    /// Only two or three letters are used.
    FewLetters,
    /// One letter is far more common than the rest.
    Sparse,
    Runs,
    Periodic,
    Palindrome,
    First,
    Last,
}

/// How a word is made of earlier ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Borrowing {
    Copy,
    Join,
    Part,
    Slip,
}

pub struct WordStrategy {
    texture: Texture,
    /// The indices of the favoured letters among those that a piece allows.
    favourites: [usize; 3],
    variety: usize,
    borrowing: Borrowing,
    /// The share of its words that are made of earlier ones.
    pub borrowed_share: f64,
}

impl WordStrategy {
    /// With a texture given, no word is borrowed.
    pub fn new(texture: Option<Texture>, random: &mut Random) -> Self {
        use Borrowing::{Copy, Join, Part, Slip};
        use Texture::{FewLetters, First, Last, Palindrome, Periodic, Runs, Sparse};
        let any = Texture::Random;
        let usual = [
            any, any, any, any, FewLetters, FewLetters, FewLetters, Sparse, Sparse, Runs, Periodic,
            Periodic, Palindrome, First, Last,
        ];
        let are_first = random.random();
        Self {
            texture: texture.unwrap_or_else(|| pick(random, &usual)),
            favourites: [0, 1, 2].map(|place| {
                if are_first {
                    place
                } else {
                    random.random_range(0..256)
                }
            }),
            variety: random.random_range(2..=3),
            borrowing: pick(random, &[Copy, Copy, Join, Join, Part, Slip]),
            borrowed_share: match texture {
                Some(_) => 0.0,
                None => pick(random, &[0.0, 0.0, 0.0, 0.3, 0.7, 0.95, 1.0, 1.0]),
            },
        }
    }

    /// Adds this many of the `allowed` letters, of which there is at least one, to `word`.
    pub fn add_letters(
        &self,
        word: &mut Vec<u8>,
        allowed: &[u8],
        length: usize,
        random: &mut Random,
    ) {
        let few = self.favourites.map(|place| allowed[place % allowed.len()]);
        let few = &few[..self.variety];
        let start = word.len();
        let period = random.random_range(1..=length.isqrt().clamp(2, 20));
        for place in 0..length {
            let letter = match self.texture {
                Texture::Sparse if random.random_bool(0.85) => few[0],
                Texture::Runs if place > 0 && random.random_range(0..=period) > 0 => {
                    word[word.len() - 1]
                }
                Texture::Periodic if place >= period => word[word.len() - period],
                Texture::Palindrome if 2 * place >= length => word[start + length - 1 - place],
                Texture::FewLetters | Texture::Periodic | Texture::Palindrome => pick(random, few),
                Texture::First => allowed[0],
                Texture::Last => allowed[allowed.len() - 1],
                Texture::Random | Texture::Sparse | Texture::Runs => pick(random, allowed),
            };
            word.push(letter);
        }
    }

    /// Makes a word of `earlier` ones, of about this length at most. It may not fit its pattern.
    pub fn borrow(
        &self,
        earlier: &[Value],
        letters: &Letters,
        length: usize,
        random: &mut Random,
    ) -> Vec<u8> {
        let mut word = one_of(earlier, random).to_vec();
        match self.borrowing {
            Borrowing::Copy => {}
            Borrowing::Join => {
                let spacing = if letters.contains(b' ') {
                    pick(random, &[0.2, 0.5, 0.9])
                } else {
                    0.0
                };
                loop {
                    let next = one_of(earlier, random);
                    let has_space = random.random_bool(spacing);
                    if next.is_empty() || word.len() + usize::from(has_space) + next.len() > length
                    {
                        break;
                    }
                    word.extend(has_space.then_some(b' '));
                    word.extend(next);
                }
            }
            Borrowing::Part if random.random() => word.truncate(length),
            Borrowing::Part => {
                word.drain(..random.random_range(0..=word.len().saturating_sub(1)));
                word.truncate(length);
            }
            Borrowing::Slip => slip(&mut word, &letters.listed, random),
        }
        word
    }
}

/// The latest words are as likely as all the others together.
fn one_of<'w>(words: &'w [Value], random: &mut Random) -> &'w [u8] {
    let first = if random.random() {
        words.len().saturating_sub(3)
    } else {
        0
    };
    words[random.random_range(first..words.len())]
        .as_text()
        .unwrap_or_default()
}

/// Changes a word a little.
pub fn slip(word: &mut Vec<u8>, allowed: &[u8], random: &mut Random) {
    if word.is_empty() {
        return word.push(pick(random, allowed));
    }
    if word.contains(&b' ') && random.random_bool(0.7) {
        return slip_sentence(word, random);
    }
    let place = random.random_range(0..word.len());
    match random.random_range(0..7) {
        0 => word.reverse(),
        1 => word.shuffle(random),
        2 => word.insert(place, pick(random, allowed)),
        3 => _ = word.remove(place),
        _ => word[place] = pick(random, allowed),
    }
}

/// Drops, repeats, moves, joins or splits one word of several.
fn slip_sentence(sentence: &mut Vec<u8>, random: &mut Random) {
    let mut words: Vec<_> = sentence
        .split(|&letter| letter == b' ')
        .map(<[u8]>::to_vec)
        .collect();
    let mut word = words.remove(random.random_range(0..words.len()));
    let place = random.random_range(0..words.len());
    match random.random_range(0..6) {
        0 => {}
        1 => words.extend([word.clone(), word]),
        2 => words.insert(place, word),
        3 => words[place].extend(word),
        _ => {
            let rest = word.split_off(random.random_range(0..=word.len()));
            words.splice(place..place, [word, rest]);
        }
    }
    words.retain(|word| !word.is_empty());
    *sentence = words.join(&b' ');
}

/// Replaces leading, trailing and repeated spaces by letters, since statements separate words by
/// single spaces.
pub fn tidy_spaces(word: &mut [u8], allowed: &[u8]) {
    let Some(&letter) = allowed.iter().find(|&&letter| letter != b' ') else {
        return;
    };
    for place in 0..word.len() {
        let is_stray = place == 0 || place + 1 == word.len() || word[place - 1] == b' ';
        if word[place] == b' ' && is_stray {
            word[place] = letter;
        }
    }
}
