fn main() -> std::process::ExitCode {
    casecheck::main()
}
