//! What the user should know although nothing failed.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use parking_lot::Mutex;

use crate::text::{phrase, shell};
use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    StrangersFile {
        file: String,
    },
    LinkLoops(Vec<String>),
    StrayInputs(Vec<String>),
    OrphanAnswers(Vec<String>),
    Unsupported {
        package: String,
        feature: Feature,
    },
    UncheckedSubmissionKey {
        key: String,
        pattern: String,
    },
    SkippedSubmission {
        name: String,
        reason: String,
    },
    NotSolutions(Vec<String>),
    SkippedValidator {
        name: String,
        reason: String,
    },
    NotChecked {
        problem: String,
        check: Check,
    },
    AnswerNotWritten {
        case: String,
        reason: String,
    },
    DerivedTimeLimit {
        problem: String,
        limit: Duration,
    },
    DefaultTimeLimit {
        problem: String,
        limit: Duration,
    },
    CppInCFile {
        program: String,
    },
    NotSanitized {
        program: String,
    },
    FailsOnlyWarm {
        program: String,
        verdict: Verdict,
    },
    PassedAlone {
        program: String,
    },
    Unsettled(Vec<String>),
    UnreachedBounds {
        scope: String,
        bounds: Vec<String>,
    },
    ShrinkingCutShort,
    CannotWatch {
        folder: String,
        reason: String,
    },
    KeptCases(Vec<String>),
    KeptSettings {
        file: String,
        wanted: Vec<String>,
    },
    ImportedWithoutAnswer {
        test: usize,
    },
    ImportedUpToProse {
        test: usize,
        line: usize,
    },
    ImportedInteractive,
    Capped {
        command: &'static str,
        resource: &'static str,
    },
    WrongIntegerPassed {
        program: String,
    },
    WideTolerance(String),
    ImportedChecker {
        path: String,
    },
    OutsideTests(Vec<String>),
    UnknownKey {
        file: String,
        complaint: String,
    },
    UnusedManifest {
        file: String,
        reason: &'static str,
    },
    UnmatchedPattern(String),
    IdleRule(String),
    Lazy,
    IdleSkip(String),
    NoScores(String),
    OnlyExplains(&'static str),
    UncheckedDeclaration(Vec<String>),
    UnusedFlag {
        flag: &'static str,
        user: &'static str,
    },
    UnnamedChecker(String),
    UnknownPairs(Vec<String>),
    OutsideDefaultFolder(Vec<String>),
    Misnamed {
        file: String,
        right: &'static str,
    },
    ImplicitReference(String),
    OwnReference(String),
    ReferenceJudged(String),
    LowerTolerance {
        given: &'static str,
    },
    UnreadLog,
    StrayQuote,
    NoneMustPass(String),
    HiddenSettings {
        file: String,
    },
    TooHardForReference {
        inputs: String,
    },
    CasePassedOver {
        case: String,
        reason: &'static str,
    },
    ShapesNotMade(Vec<String>),
    GuessedBounds,
    GuessedInput,
    UnknownAnswers(Vec<String>),
    HiddenSolution {
        file: String,
    },
    UnnamedSources(Vec<String>),
    RefereeDecides {
        flag: &'static str,
        problem: String,
    },
    BlindLanguage(String),
    GuessedClass {
        program: String,
        class: String,
    },
    DoubtfulReference {
        case: String,
    },
    CheckerRejectsReference,
    EmptyAnswer,
    Refusals(Vec<String>),
    UnusedLanguages(String),
    Zips(Vec<String>),
    ChosenCases {
        source: String,
        taken: String,
        left_out: usize,
        owners: Vec<String>,
    },
    Untested(Vec<String>),
    TakenForHelpers(Vec<String>),
    TestsInCph(String),
    UnclaimedCases {
        cases: Vec<String>,
        stem: String,
    },
    AnswersMadeBy(String),
    NoGrader(String),
    UnusedInterpreter {
        program: String,
        interpreter: &'static str,
    },
    /// A report holds its notes as words.
    Stored(String),
}

/// Something that a package asks for and does not get.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// This names what keeps them from being worked out.
    Scores(&'static str),
    /// Nothing is judged, for this reason.
    Judging(String),
    UndeclaredOutputValidator,
    Testset(String),
    SecretCases,
    Other(String),
}

/// A check of `validate` that needs a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Inputs,
    Answers,
    PackagedAnswers,
    Strength,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StrangersFile { file } => write!(
                f,
                "{file} was skipped, since another user owns it; name its folder to use it"
            ),
            Self::LinkLoops(links) => write!(
                f,
                "not followed, since it leads back to its own folder: {}",
                phrase::listed(links)
            ),
            Self::StrayInputs(files) => write!(
                f,
                "not judged, since it has no answer and is not named like the cases: {}",
                phrase::listed(files)
            ),
            Self::OrphanAnswers(files) => write!(
                f,
                "not judged, since it is an answer without an input: {}",
                phrase::listed(files)
            ),
            Self::Unsupported { package, feature } => write!(f, "{package}: {feature}"),
            Self::UncheckedSubmissionKey { key, pattern } => write!(
                f,
                "submissions.yaml: `{key}` under `{pattern}` is not supported and is not checked"
            ),
            Self::SkippedSubmission { name, reason } => write!(f, "skipped {name}: {reason}"),
            Self::NotSolutions(files) => write!(
                f,
                "not judged, since it is no source in a known language: {}",
                phrase::listed(files)
            ),
            Self::SkippedValidator { name, reason } => write!(f, "{name} was not run: {reason}"),
            Self::NotChecked { problem, check } => write!(f, "not checked in {problem}: {check}"),
            Self::AnswerNotWritten { case, reason } => {
                write!(f, "no answer was written for {case}: {reason}")
            }
            Self::DerivedTimeLimit { problem, limit } => write!(
                f,
                "{problem}: the time limit of {} is derived from the slowest submission that \
                 must be in time",
                phrase::duration(*limit)
            ),
            Self::DefaultTimeLimit { problem, limit } => write!(
                f,
                "{problem}: the package states no time limit, so the default of {} is used; \
                 -t sets one",
                phrase::duration(*limit)
            ),
            Self::CppInCFile { program } => write!(
                f,
                "{program}: it is C++ in a .c file, and was built as C++: submit it as C++"
            ),
            Self::NotSanitized { program } => write!(
                f,
                "{program}: --sanitize has no effect, since it is no C or C++ source"
            ),
            Self::FailsOnlyWarm { program, verdict } => write!(
                f,
                "{program}: a case got {verdict} from a warm start and AC from a cold one, time after \
                 time. The cold verdict stands, and later cases ran cold; --cold starts all so"
            ),
            Self::PassedAlone { program } => write!(
                f,
                "{program}: a case timed out while others ran, and passed twice alone; it is close \
                 to the limit, or its time varies"
            ),
            Self::Unsettled(solutions) => write!(
                f,
                "unsettled, since what is expected of it depends on cases that did not run: {}",
                phrase::listed(solutions)
            ),
            Self::UnreachedBounds { scope, bounds } => write!(
                f,
                "no case in {scope} reaches these bounds: {}",
                bounds.join("; ")
            ),
            Self::ShrinkingCutShort => {
                f.write_str("shrinking was cut short; --from on the saved case goes on with it")
            }
            Self::CannotWatch { folder, reason } => write!(f, "cannot watch {folder}: {reason}"),
            Self::KeptCases(files) => write!(
                f,
                "kept, though they differ from the bundled ones: {}",
                phrase::listed(files)
            ),
            Self::KeptSettings { file, wanted } => write!(
                f,
                "{file} is kept; the problem has: {}",
                phrase::listed(wanted)
            ),
            Self::ImportedWithoutAnswer { test } => write!(
                f,
                "test {test} has no answer; write one, or let `casecheck --bless` do it"
            ),
            Self::ImportedUpToProse { test, line } => write!(
                f,
                "the answer of test {test} ends before line {line}, which reads like an explanation"
            ),
            Self::ImportedInteractive => {
                f.write_str("the problem is interactive: judging it needs --interactor")
            }
            Self::Capped { command, resource } => write!(
                f,
                "this shell's hard limit on {resource} is less than solutions should get, which may \
                 be why one failed; see `{command}`, and run from a shell without that limit"
            ),
            Self::WrongIntegerPassed { program } => write!(
                f,
                "{program}: a wrong integer passed, since it is within the relative tolerance; \
                 if integers must be exact, give only --abs-tolerance"
            ),
            Self::WideTolerance(bound) => write!(
                f,
                "a tolerance of {bound} lets numbers pass that are far off; was a minus sign left \
                 out, as in 1e-6?"
            ),
            Self::ImportedChecker { path } => write!(
                f,
                "the problem's customCheckerPath, {path}, is not used, since cph calls a checker in \
                 a way of its own; name one with --checker"
            ),
            Self::OutsideTests(places) => write!(
                f,
                "not judged or checked, since it is no part of the package's tests: {}",
                phrase::listed(places)
            ),
            Self::UnknownKey { file, complaint } => write!(f, "{file}: {complaint}"),
            Self::UnusedManifest { file, reason } => {
                write!(f, "{file} is not used, since {reason}")
            }
            Self::IdleRule(pattern) => write!(f, "the rule for `{pattern}` matches no case or group, so it checks nothing"),
            Self::OnlyExplains(flag) => write!(
                f,
                "here {flag} only helps to explain failures; `casecheck stress` searches with it"
            ),
            Self::NoScores(name) => write!(f, "{name} has no scores here, since its score type, `#STDEP` or gen/cases.gen is not supported; each case passes or fails"),
            Self::IdleSkip(pattern) => write!(f, "--skip {pattern} matches no case"),
            Self::Lazy => f.write_str("--lazy skipped some cases, so a verdict that is not permitted may be unseen"),
            Self::UnmatchedPattern(pattern) => {
                write!(f, "submissions.yaml: `{pattern}` matches no submission")
            }
            Self::UncheckedDeclaration(files) => write!(
                f,
                "@EXPECTED_RESULTS@ is not supported, so the folder says what is expected of: {}",
                phrase::listed(files)
            ),
            Self::UnusedFlag { flag, user } => write!(f, "{flag} has no effect here; {user}"),
            Self::UnnamedChecker(file) => write!(
                f,
                "{file} lies beside the cases and is not used; if several answers are right, give \
                 --checker {}",
                shell::quote(file)
            ),
            Self::UnknownPairs(files) => write!(
                f,
                "not judged, since its layout is not known; name it X.in and its answer X.out: {}",
                phrase::listed(files)
            ),
            Self::OutsideDefaultFolder(cases) => write!(
                f,
                "not judged, since it lies outside the default folder; name it to judge it: {}",
                phrase::listed(cases)
            ),
            Self::Misnamed { file, right } => write!(f, "{file} is not used; name it {right}"),
            Self::ImplicitReference(name) => write!(
                f,
                "the answers are those of {name}; --reference names another"
            ),
            Self::OwnReference(name) => write!(
                f,
                "{name} is its own reference, so no wrong answer can be found; name another with \
                 --reference"
            ),
            Self::ReferenceJudged(problem) => write!(
                f,
                "{problem} names no solution of its own, so its reference is judged"
            ),
            Self::LowerTolerance { given } => write!(
                f,
                "besides {given}, the other tolerance of the settings or the package still holds; \
                 -e replaces both"
            ),
            Self::StrayQuote => f.write_str(
                "an argument holds a quote; in cmd.exe, write double quotes, with no backslash \
                 before the closing one",
            ),
            Self::NoneMustPass(problem) => write!(
                f,
                "{problem}: none of these submissions must pass every case, so nothing shows that \
                 the problem can be solved"
            ),
            Self::UnreadLog => f.write_str(
                "the interactor writes a log that nothing reads; if it leaves the verdict to a \
                 checker, name that with --checker",
            ),
            Self::HiddenSettings { file } => write!(
                f,
                "{file} does not apply to the imported cases, which have settings of their own; \
                 copy any keys that they need"
            ),
            Self::TooHardForReference { inputs } => write!(
                f,
                "the reference was too slow for {inputs}, or failed on one, so no more were tried; \
                 a longer --duration gives it more time"
            ),
            Self::CasePassedOver { case, reason } => write!(
                f,
                "the solution fails {case}, which is passed over since {reason}"
            ),
            Self::ShapesNotMade(shapes) => write!(
                f,
                "no valid input was found of these shapes: {}",
                phrase::listed(shapes)
            ),
            Self::GuessedBounds => f.write_str(
                "the guess keeps close to the cases, so a bug that needs larger values may remain; \
                 give --input-format with the statement's bounds",
            ),
            Self::GuessedInput => f.write_str(
                "the input format is a guess, so check this input against the statement",
            ),
            Self::UnknownAnswers(files) => write!(
                f,
                "not used, though it is named like an answer; name an input X.in and its answer \
                 X.out: {}",
                phrase::listed(files)
            ),
            Self::HiddenSolution { file } => write!(
                f,
                "{file} names a solution that is not judged, since every case has a nearer settings \
                 file; name it there, or on the command line"
            ),
            Self::UnnamedSources(files) => write!(
                f,
                "not judged, since no solution is named; name it to judge it: {}",
                phrase::listed(files)
            ),
            Self::RefereeDecides { flag, problem } => write!(
                f,
                "{flag} has no effect in {problem}, where the checker or the interactor decides"
            ),
            Self::BlindLanguage(name) => write!(
                f,
                "`run` in [language.{name}] names neither {{source}} nor {{program}}, so it may run \
                 something other than the solution"
            ),
            Self::GuessedClass { program, class } => write!(
                f,
                "{program}: several classes have `main`, and {class} was run; make the right one public"
            ),
            Self::DoubtfulReference { case } => write!(f, "the reference gets WA on {case}, so the answer to the counterexample may be what is \
                 wrong; mend the reference, or that case"),
            Self::CheckerRejectsReference => f.write_str("the checker rejects the reference's own output for the counterexample, so one of \
                 those two may be what is wrong"),
            Self::EmptyAnswer => f.write_str("the reference printed nothing for the counterexample; check that this is its answer"),
            Self::Refusals(reasons) => write!(f, "inputs were dropped: {}", reasons.join("; ")),
            Self::UnusedLanguages(file) => write!(
                f,
                "the [language] tables in {file} do not reach a problem that has a settings file \
                 of its own; move them under [defaults], as [defaults.language.NAME]"
            ),
            Self::Zips(files) => write!(
                f,
                "not looked into, since it is a zip; name it to judge its cases: {}",
                phrase::listed(files)
            ),
            Self::ChosenCases {
                source,
                taken,
                left_out: 0,
                ..
            } => write!(f, "the cases of {source} are {taken}"),
            Self::ChosenCases {
                source,
                taken,
                left_out,
                owners,
            } => write!(
                f,
                "the cases of {source} are {taken}; left out {} of {}, which naming their folder \
                 takes in",
                phrase::counted(*left_out, "case"),
                phrase::listed(owners)
            ),
            Self::Untested(sources) => write!(
                f,
                "not judged, since no case was found for it: {}",
                phrase::listed(sources)
            ),
            Self::NoGrader(program) => write!(f, "{program} is run alone, since no grader is in its language"),
            Self::UnusedInterpreter { program, interpreter } => write!(
                f,
                "{program} is meant for {interpreter}, which is not installed or which `run` in the \
                 settings overrules, so it may be slower here"
            ),
            Self::TakenForHelpers(sources) => write!(
                f,
                "not judged, since it looks like a helper or a module; name it if it is the \
                 solution: {}",
                phrase::listed(sources)
            ),
            Self::TestsInCph(source) => write!(
                f,
                "the tests that cph has for {source} are not judged; `casecheck {}` judges them",
                shell::quote(source)
            ),
            Self::UnclaimedCases { cases, stem } => write!(
                f,
                "judged too, since no other source has its name: {}; --filter {} leaves those out",
                phrase::listed(cases),
                shell::quote(&format!("{stem}*"))
            ),
            Self::AnswersMadeBy(name) => write!(f, "the answers that the package does not store are those of {name}"),
            Self::Stored(words) => f.write_str(words),
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scores(cause) => write!(
                f,
                "{cause} is not supported, so there are no scores, and each case passes or fails"
            ),
            Self::Judging(reason) => write!(f, "it is validated as far as can be, but {reason}"),
            Self::UndeclaredOutputValidator => f.write_str(
                "the output validator is not used, since problem.yaml does not say \
                 `validation: custom`",
            ),
            Self::Testset(name) => write!(f, "the testset `{name}` is not judged, only `tests`"),
            Self::SecretCases => f.write_str("data/secret holds no case, so passing says little"),
            Self::Other(what) => write!(f, "{what} is not supported, and has no effect"),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Inputs => "invalid-input needs --input-format or --validator",
            Self::Answers => "wrong-answer needs --reference",
            Self::PackagedAnswers => {
                "wrong-answer needs --reference; or judge the submissions, with `casecheck run`"
            }
            Self::Strength => "uncaught-mistake needs wrong solutions, with -s",
        })
    }
}

/// Collects the notes of one command, each once and in the same order at any `--jobs`.
///
/// No note can be lost: those that nobody has taken are shown when this is dropped.
pub struct Notes {
    pending: Mutex<BTreeSet<Note>>,
    show: Box<dyn Fn(&Note) + Send + Sync>,
}

impl Notes {
    pub fn shown_by(show: impl Fn(&Note) + Send + Sync + 'static) -> Self {
        Self {
            pending: Mutex::default(),
            show: Box::new(show),
        }
    }

    /// This is for a look ahead, whose notes the real work will give again.
    pub fn unshown() -> Self {
        Self::shown_by(|_| {})
    }

    pub fn add(&self, note: Note) {
        self.pending.lock().insert(note);
    }

    pub fn add_all(&self, notes: &[Note]) {
        self.pending.lock().extend(notes.iter().cloned());
    }

    /// Adds a note that lists some files, unless there are none.
    pub fn add_files(&self, note: fn(Vec<String>) -> Note, files: Vec<String>) {
        if !files.is_empty() {
            self.add(note(files));
        }
    }

    /// Hands over the notes so far, in words, for a report.
    #[must_use = "the caller must now show them"]
    pub fn take(&self) -> Vec<String> {
        let notes = std::mem::take(&mut *self.pending.lock());
        notes.iter().map(Note::to_string).collect()
    }

    pub fn show_now(&self) {
        let notes = std::mem::take(&mut *self.pending.lock());
        notes.iter().for_each(&self.show);
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        self.show_now();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn each_note_is_either_taken_or_shown_and_only_once() {
        let shown = Arc::new(Mutex::new(Vec::new()));
        let screen = shown.clone();
        let notes = Notes::shown_by(move |note| screen.lock().push(note.clone()));
        notes.add(Note::ImportedInteractive);
        assert_eq!(notes.take(), [Note::ImportedInteractive.to_string()]);
        notes.add(Note::ShrinkingCutShort);
        notes.add(Note::ShrinkingCutShort);
        drop(notes);
        assert_eq!(*shown.lock(), [Note::ShrinkingCutShort]);
    }
}
