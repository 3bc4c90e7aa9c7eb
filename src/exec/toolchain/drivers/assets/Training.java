import java.io.*;
import java.math.*;
import java.util.*;
import java.util.stream.*;

/** Uses what solutions commonly use, so that the JVM can list those classes and archive them. */
public class Training {
    enum Side { LEFT }

    public static void main(String[] arguments) throws IOException {
        new Scanner(System.in).hasNext();
        new BufferedReader(new InputStreamReader(System.in)).readLine();
        new StreamTokenizer(new StringReader("1")).nextToken();
        Scanner input = new Scanner("1 2 3.5 a\n4 5\n");
        int number = input.nextInt();
        long sum = input.nextLong() + (long) input.nextDouble() + input.next().length() + input.nextLine().length();
        String line = input.nextLine();
        sum += Integer.parseInt(new StringTokenizer(line).nextToken());
        sum += Arrays.stream(line.split("\\s+")).mapToInt(Integer::parseInt).toArray()[0];

        List<Integer> list = new ArrayList<>(Arrays.asList(2, 1));
        list.sort(Comparator.comparingInt(item -> -item));
        Collections.sort(list, (left, right) -> left - right);
        Arrays.sort(new int[] {2, 1});
        List<Collection<Integer>> collections = Arrays.asList(new LinkedList<>(list), new ArrayDeque<>(list),
                new PriorityQueue<>(list), new TreeSet<>(list), new HashSet<>(list), new Stack<>());
        Map<Integer, Integer> counts = new HashMap<>();
        for (Collection<Integer> collection : collections) for (int item : collection) counts.merge(item, 1, Integer::sum);

        PrintWriter output = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        output.println(number + " " + sum + " " + Side.values()[0] + counts + BigInteger.TEN.pow(30));
        output.println(number + "\n");
        output.println(list.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        output.printf("%d %.2f %s%n", sum, 0.5, line);
        output.close();
    }
}
