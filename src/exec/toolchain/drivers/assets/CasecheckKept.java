import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.jar.*;

/**
 * Runs a program again and again in one JVM, with fresh classes each time; see process/unix/protocol.rs.
 *
 * <p>Its arguments are the program's folder of classes and its main class, or else its jar. Whatever goes wrong
 * here, the runner tries the input again in a JVM of its own, so this only has to be right about a run that ends well.
 */
public final class CasecheckKept {
    /** No thread can be stopped, so a run that takes longer than this ends the JVM. */
    private static final long PATIENCE_MILLISECONDS = 1000;
    private static final Set<String> REPLACED = new HashSet<>(Arrays.asList(
            "java/lang/System.exit", "java/io/FileDescriptor.in", "java/io/FileDescriptor.out", "java/io/FileDescriptor.err"));

    /** The program's classes are made to use these three and {@code exit}, in place of the JVM's own. */
    public static FileDescriptor in, out, err;

    private static final List<Closeable> streams = new CopyOnWriteArrayList<>();
    private static final Map<String, byte[]> classes = new ConcurrentHashMap<>();
    private static volatile Integer status;

    /** A real exit runs no `finally` block, so whatever one prints must go nowhere. */
    public static void exit(int code) throws IOException {
        if (status == null) status = code;
        for (Closeable stream : streams) stream.close();
        throw new Error("exit");
    }

    public static void main(String[] arguments) throws Exception {
        String mainClass = arguments.length > 1 ? arguments[1] : mainClassOf(arguments[0]);
        URL[] path = {new File(arguments[0]).toURI().toURL()};
        URLClassLoader library = new URLClassLoader(path, ClassLoader.getSystemClassLoader().getParent());
        DataInputStream requests = new DataInputStream(new FileInputStream(FileDescriptor.in));
        OutputStream replies = new FileOutputStream(FileDescriptor.in);
        while (true) {
            byte[] length = new byte[4];
            requests.readFully(length);
            byte[] body = new byte[ByteBuffer.wrap(length).order(ByteOrder.nativeOrder()).getInt()];
            requests.readFully(body);
            open(new String(body, "UTF-8").split("\0"));
            long started = System.nanoTime();
            boolean hasSurvivors = run(new Loader(library), mainClass);
            for (Closeable stream : streams) stream.close();
            streams.clear();
            ByteBuffer reply = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
            reply.putLong(status == null ? 0 : (status & 255) << 8).putLong((System.nanoTime() - started) / 1000);
            replies.write(reply.putLong(peakMemory()).putLong(hasSurvivors ? 1 : 0).array());
        }
    }

    /** This is the peak of all the runs so far, so it is never less than the last one's. */
    private static long peakMemory() throws IOException {
        try (BufferedReader status = new BufferedReader(new FileReader("/proc/self/status"))) {
            String line = status.readLine();
            while (!line.startsWith("VmHWM:")) line = status.readLine();
            return Long.parseLong(line.substring("VmHWM:".length(), line.length() - "kB".length()).trim()) * 1024;
        }
    }

    private static String mainClassOf(String jar) throws IOException {
        try (JarFile file = new JarFile(jar)) {
            return file.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    private static void open(String[] paths) throws IOException {
        FileInputStream input = new FileInputStream(paths[0]);
        FileOutputStream output = new FileOutputStream(paths[1]), errors = new FileOutputStream(paths[2]);
        Collections.addAll(streams, input, output, errors);
        in = input.getFD();
        out = output.getFD();
        err = errors.getFD();
        System.setIn(new BufferedInputStream(input));
        System.setOut(new PrintStream(new BufferedOutputStream(output), true, "UTF-8"));
        System.setErr(new PrintStream(new BufferedOutputStream(errors), true, "UTF-8"));
    }

    /** Waits as a JVM does, for every thread but the daemons, and says whether any is left. */
    private static boolean run(ClassLoader loader, String mainClass) throws InterruptedException {
        status = null;
        new Thread(() -> {
            try {
                Method main = loader.loadClass(mainClass).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
            } catch (Throwable failure) {
                if (status == null) status = 1;
            }
        }).start();
        long deadline = System.currentTimeMillis() + PATIENCE_MILLISECONDS;
        while (true) {
            Thread[] threads = new Thread[Thread.activeCount() + 8];
            List<Thread> others = new ArrayList<>(Arrays.asList(threads).subList(0, Thread.enumerate(threads)));
            others.remove(Thread.currentThread());
            Optional<Thread> awaited = others.stream().filter(thread -> !thread.isDaemon()).findFirst();
            if (!awaited.isPresent()) return !others.isEmpty();
            awaited.get().join(10);
            if (System.currentTimeMillis() > deadline) Runtime.getRuntime().halt(1);
        }
    }

    /** Defines the program's own classes anew. Kotlin's library is slow to load, so it is shared as Java's is. */
    private static final class Loader extends ClassLoader {
        private final URLClassLoader library;

        Loader(URLClassLoader library) {
            super(library.getParent());
            this.library = library;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(CasecheckKept.class.getName())) return CasecheckKept.class;
            if (name.startsWith("kotlin.")) return library.loadClass(name);
            byte[] code = classes.get(name);
            if (code == null) {
                try (InputStream file = library.getResourceAsStream(name.replace('.', '/') + ".class")) {
                    if (file == null) throw new ClassNotFoundException(name);
                    classes.put(name, code = redirected(file.readAllBytes()));
                } catch (IOException failure) {
                    throw new ClassNotFoundException(name, failure);
                }
            }
            return defineClass(name, code, 0, code.length);
        }
    }

    /** Adds this class to a class file's pool of constants, and makes it the owner of what it replaces. */
    private static byte[] redirected(byte[] code) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(code);
        int count = file.getChar(8), end = 10;
        int[] places = new int[count];
        for (int index = 1; index < count; index++) {
            int tag = code[end];
            places[index] = end;
            end += sizeOf(tag, file.getChar(end + 1));
            if (tag == 5 || tag == 6) index++;
        }
        for (int place : places) {
            if (place == 0 || (code[place] != 9 && code[place] != 10)) continue;
            String member = nameAt(file, places, place + 1) + "." + nameAt(file, places, place + 3);
            if (REPLACED.contains(member)) file.putChar(place + 1, (char) (count + 1));
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream patched = new DataOutputStream(bytes);
        patched.write(code, 0, end);
        patched.writeByte(1);
        patched.writeUTF(CasecheckKept.class.getName());
        patched.writeByte(7);
        patched.writeChar(count);
        patched.write(code, end, code.length - end);
        return bytes.toByteArray();
    }

    /** The tags are those of section 4.4 of the JVM's specification. */
    private static int sizeOf(int tag, int length) {
        switch (tag) {
            case 1: return 3 + length;
            case 7: case 8: case 16: case 19: case 20: return 3;
            case 15: return 4;
            case 5: case 6: return 9;
            default: return 5;
        }
    }

    /** Follows an index to a class or to a name with its type, and gives the name. */
    private static String nameAt(ByteBuffer file, int[] places, int at) throws IOException {
        int text = places[file.getChar(places[file.getChar(at)] + 1)];
        return new String(file.array(), text + 3, file.getChar(text + 1), "UTF-8");
    }
}
