// Pairs the letters. Gaps between equal letters are spare moves, and the others are Nim heaps.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class Main {
    static int nextLetter(String row, int from) {
        while (from < row.length() && row.charAt(from) == '.') from++;
        return from;
    }

    static boolean aWins(String row) {
        int lead = 0, heaps = 0;
        for (int start = nextLetter(row, 0); start < row.length(); ) {
            int end = nextLetter(row, start + 1);
            int gap = end - start - 1;
            if (end < row.length() && row.charAt(end) != row.charAt(start)) heaps ^= gap;
            else lead += row.charAt(start) == 'A' ? gap : -gap;
            start = nextLetter(row, end + 1);
        }
        return lead != 0 ? lead > 0 : heaps != 0;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringBuilder winners = new StringBuilder();
        for (int rows = Integer.parseInt(in.readLine().trim()); rows > 0; rows--) {
            winners.append(aWins(in.readLine().trim()) ? "A\n" : "B\n");
        }
        System.out.print(winners);
    }
}
