// Wrong: it weighs even positions against odd ones, not half against half. It fails on 0011.
class Solution {
    public boolean sumGame(String num) {
        int lead = 0;
        for (int i = 0; i < num.length(); i++) {
            int worth = num.charAt(i) == '?' ? 9 : 2 * (num.charAt(i) - '0');
            lead += i % 2 == 0 ? worth : -worth;
        }
        return lead != 0;
    }
}
