/** Tells a program which of its mutants to be; see schema.rs. */
final class CasecheckMutant {
    private static final int SELECTED = read();
    private static final boolean[] REACHED = new boolean[COUNT + 1];

    private static int read() {
        try (java.io.BufferedReader file = new java.io.BufferedReader(new java.io.FileReader("casecheck-mutant"))) {
            return java.lang.Integer.parseInt(file.readLine());
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
    }

    static boolean on(int mutant) {
        if (SELECTED == 0 && !REACHED[mutant]) {
            REACHED[mutant] = true;
            java.lang.System.err.println("casecheck-reached ".concat(java.lang.Integer.toString(mutant)));
        }
        return SELECTED == mutant;
    }
}
