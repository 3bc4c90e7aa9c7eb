//! Tests of some megabytes, with a solution that copies its input.

use crate::race::{Contender, casecheck, compile, peak_mebibytes, race};
use crate::{bare, data, peers};

const COPY: &str = "#include <unistd.h>
char buffer[1 << 16];
int main() {
    for (long length; (length = read(0, buffer, sizeof buffer)) > 0;)
        if (write(1, buffer, length) != length) return 1;
}";

pub fn measure() {
    let source = data::write("copy.cpp", COPY);
    let program = compile(&source, &["-static"], "copy");
    let shapes = [
        ("one-line", "5 MB on one line", " ", " "),
        ("short-lines", "500,000 short lines", "\n", "\n"),
        (
            "spaced-lines",
            "500,000 lines with a space after each",
            " \n",
            "\n",
        ),
    ];
    for (folder, title, in_output, in_answer) in shapes {
        for case in 1..=20_u64 {
            let text = |separator| {
                let numbers = (0..500_000)
                    .map(|index| ((index * 20 + case) * 2_654_435_761 % 1_000_000_000).to_string());
                numbers.collect::<Vec<_>>().join(separator) + "\n"
            };
            data::write(&format!("{folder}/{case}.in"), text(in_output));
            data::write(&format!("{folder}/{case}.out"), text(in_answer));
        }
        let judge = || casecheck(&[folder, &source]);
        let mut contenders = vec![
            bare::starting("least-work loop", folder, &[&program]),
            Contender::new("casecheck", judge()),
        ];
        contenders.extend(peers::both(folder, &program));
        race(&format!("20 cases of {title}"), 5, contenders);
        println!("  peak memory {} MiB", peak_mebibytes(&judge()));
    }
}
