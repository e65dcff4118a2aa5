// Bob wins exactly when the halves are level with each ? counted as 4.5; here all is doubled.
class Solution {
    public boolean sumGame(String num) {
        int lead = 0;
        for (int i = 0; i < num.length(); i++) {
            int worth = num.charAt(i) == '?' ? 9 : 2 * (num.charAt(i) - '0');
            lead += i < num.length() / 2 ? worth : -worth;
        }
        return lead != 0;
    }
}
