//! The words with which posts mark inputs and answers.

use regex::regex;

pub struct Claim<'a> {
    /// "Output" may be what a wrong program printed, so "answer" outranks it.
    pub is_output: bool,
    pub number: Option<&'a str>,
    /// Whether the answer may be on the next line, the number being the sample's own.
    pub is_heading: bool,
}

pub fn claims(text: &str) -> impl Iterator<Item = Claim<'_>> {
    let claim_pattern = regex!(
        r"(?xi)
            (?<disowned> 오 | \b(?:틀린|잘못된|내|제|나의|저의|코드의?|wrong|my|your|incorrect)\ ? )?
            (?: 정답 | 답 | 아니라 | 기[대댓]값 | (?:올바른|기대|예상)\ ?(?:출력|결과)
              | \b(?:answer|ans|(?:expected|correct)(?:\ output)?|should\ be)(?-u:\b) | -+> | =+> | →
              | (?<output> 출력값? | 결과 | \b(?:output|result)(?-u:\b) ) )
            (?: \ [0-9]+\ ?: )?
            (?<link> [\ *`\])]* (?:은|는|이|is|should\ be)? [\ :：=*`\#]* )
            (?<number> [0-9]+ )?"
    );
    claim_pattern
        .captures_iter(text)
        .filter(move |claim| {
            let is_denied = text[claim.get_match().end()..]
                .trim_start_matches(['이', '가', ' '])
                .starts_with("아니");
            claim.name("disowned").is_none() && !is_denied
        })
        .map(move |claim| {
            let number = claim.name("number").map(|number| number.as_str());
            let is_output = claim.name("output").is_some();
            let rest = text[claim.get_match().end()..].trim_matches([' ', ':', ']', ')', '>']);
            let is_numbered_heading =
                is_output && claim["link"].trim_matches([' ', '#']).is_empty();
            let is_heading =
                (rest.is_empty() || rest == "복사") && (number.is_none() || is_numbered_heading);
            Claim {
                is_output,
                number,
                is_heading,
            }
        })
}

/// Returns the 2 of `예제 입력 2`.
pub fn input_number(text: &str) -> Option<&str> {
    Some(
        regex!(r"(?i)(?:입력|input) ?#?([0-9]+)")
            .captures(text)?
            .get(1)?
            .as_str(),
    )
}
