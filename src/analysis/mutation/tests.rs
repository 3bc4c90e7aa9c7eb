use rand::{RngExt, SeedableRng};

use super::{Language, Schema, find};

fn changes(source: &str, language: Language) -> Vec<String> {
    let found = find(source, language);
    found
        .iter()
        .map(|one| format!("{} => {}", &source[one.span.clone()], one.to))
        .collect()
}

const CPP: &str = "#define rep(i, n) for (int i = 0; i < n; i++)
typedef long long ll;
const int N = 1000;
template <class T> struct Box { vector<pair<T, int>> all; T top() { return all.back().first; } };
int main() { // a + b
    int a[500]; map<int, vector<int>> seen; Node *next = 0;
    rep(i, n) if (a[i] < m && ok) total += (ll)a[i] * x % mod; else seen.clear();
    switch (n) { case 7: puts(\"a < b\"); }
}";

#[test]
fn changes_code_in_macros_and_templates_and_leaves_types_alone() {
    let found = changes(CPP, Language::Cpp);
    for wanted in [
        "long long => signed",
        "1000 => 500",
        "all.back() => all.front()",
        "n => n - 1",
        "a[i] < m => a[i] <= m",
        "a[i] < m && ok => ok",
        "(ll)a[i] * x => (int)((ll)a[i] * x)",
        "(ll)a[i] * x % mod => (ll)a[i] * x",
        "seen.clear(); => ;",
    ] {
        assert!(
            found.iter().any(|change| change == wanted),
            "no {wanted} in {found:#?}"
        );
    }
    for unwanted in ["500 => 501", "7 =>", "vector", "a + b", "Node", "a < b"] {
        assert!(
            !found.iter().any(|change| change.contains(unwanted)),
            "{unwanted} in {found:#?}"
        );
    }
}

#[test]
fn follows_the_precedence_of_python() {
    let found = changes(
        "for i in range(1, n):\n    if not a or b - c * 2 >= 0: s = '1 + 1'  # x < y\n",
        Language::Python,
    );
    for wanted in [
        "n => n - 1",
        "not a or b - c * 2 >= 0 => not a",
        "b - c * 2 => b",
        "s = '1 + 1' => pass",
    ] {
        assert!(
            found.iter().any(|change| change == wanted),
            "no {wanted} in {found:#?}"
        );
    }
    assert!(
        !found
            .iter()
            .any(|change| change.starts_with("1 + 1") || change.contains("x <"))
    );
}

#[test]
fn any_text_can_be_mutated() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let pieces: Vec<_> = CPP.split_inclusive([' ', '(', ')', ';', '<']).collect();
    for language in [Language::Cpp, Language::Java, Language::Python].repeat(300) {
        let body: String = (0..40)
            .map(|_| pieces[random.random_range(0..pieces.len())])
            .collect();
        let source = format!("int f() {{ {body} }}");
        let mut found = find(&source, language);
        found.retain(|one| one.form != super::Form::Declaration);
        assert!(
            Schema::of(&source, language, &Vec::from_iter(&found))
                .text
                .len()
                >= source.len()
        );
    }
}
