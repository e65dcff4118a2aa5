//! Planted bugs of the kinds that people make. Each is found, and shrunk to the fewest tokens.

use super::counterexample;
use crate::scene::{Scene, installed};

const PYTHON: &str = "\
import heapq, itertools, sys
tokens = iter(sys.stdin.read().split())
def one(): return int(next(tokens))
def many(n): return [one() for _ in range(n)]
";

/// `program` is right with each `«right¦wrong»` taken one way, and has the bug the other way.
fn find(extension: &str, description: &str, program: &str) -> (String, String) {
    let version = |choice: usize| -> String {
        let parts = program.split(['«', '»']).enumerate();
        parts
            .map(|(at, part)| if at % 2 == 0 { part } else { part.split('¦').nth(choice).unwrap() })
            .collect()
    };
    let (scene, prelude) =
        (Scene::new(), if extension == "py" { PYTHON } else { "#include <stdio.h>\n" });
    scene.write(format!("right.{extension}"), prelude.to_owned() + &version(0));
    scene.write(format!("wrong.{extension}"), prelude.to_owned() + &version(1));
    let command = format!(
        "stress wrong.{extension} --against right.{extension} --input '{description}' --seed 1 --tests 20000"
    );
    let found = counterexample(&scene.json(&command).exits(1));
    (found["verdict"].as_str().unwrap().to_owned(), found["input"].as_str().unwrap().to_owned())
}

macro_rules! bugs {
    ($($name:ident: $extension:literal, $description:literal, $program:literal => $verdict:literal, $tokens:literal;)*) => {$(
        #[test]
        fn $name() {
            if installed(&[if $extension == "py" { "python3" } else { "gcc" }]) {
                let (verdict, input) = find($extension, $description, $program);
                assert_eq!((verdict.as_str(), input.split_whitespace().count()), ($verdict, $tokens), "{input:.500}");
            }
        }
    )*};
}

bugs! {
    a_sum_overflows: "c", "n: int(1..10^5); int(1..10^9)[n]", r#"
int main() { int n, x; «long long¦unsigned» sum = 0; scanf("%d", &n); while (n--) scanf("%d", &x), sum += x; printf("%lld", (long long) sum); }
"# => "WA", 6;

    a_product_overflows_before_it_is_widened: "c", "int(1..10^9), int(1..10^9)", r#"
int main() { unsigned a, b; scanf("%u %u", &a, &b); long long area = «(long long) ¦»a * b; printf("%lld", area); }
"# => "WA", 2;

    an_array_is_sized_too_small: "py", "n: int(1..2000); int(0..10^9)[n]", "
n = one()
prefix = [0] * «2001¦1001»
for i in range(n): prefix[i + 1] = prefix[i] + one()
print(prefix[n])
" => "RE", 1002;

    a_table_ends_one_short_of_the_largest_value: "py", "n: int(1..10^5); int(1..10^5)[n]", "
seen = [0] * (100000« + 1¦»)
for x in many(one()): seen[x] += 1
print(max(seen))
" => "RE", 2;

    all_values_are_negative: "py", "n: int(1..10^5); int(-10^4..10^4)[n]", "
best, here = «-10**9¦0», 0
for x in many(one()):
    here = max(here + x, x)
    best = max(best, here)
print(best)
" => "WA", 2;

    duplicates_count_as_increasing: "py", "n: int(1..10^5); int(1..10^9)[n]", "
import bisect
ends = []
for x in many(one()):
    at = bisect.«bisect_left¦bisect_right»(ends, x)
    ends[at:at + 1] = [x]
print(len(ends))
" => "WA", 3;

    a_search_misses_the_last_element: "py", "n: int(2..10^5), x: int(1..10^9); int(1..10^9)[n] sorted distinct", "
n, x = many(2)
a, low, high = many(n), 0, «n¦n - 1»
while low < high:
    middle = (low + high) // 2
    if a[middle] <= x: low = middle + 1
    else: high = middle
print(low)
" => "WA", 4;

    greedy_change_is_not_the_fewest_coins: "py", "n: int(1..10), total: int(1..1000); int(2..1000)[n] distinct", "
n, total = many(2)
coins = sorted(many(n) + [1])
fewest = [0]
for t in range(1, total + 1):
    fewest.append(1 + min(fewest[t - c] for c in [c for c in coins if c <= t]«¦[-1:]»))
print(fewest[total])
" => "WA", 4;

    a_knapsack_is_filled_by_value_for_weight: "py", "n: int(1..50), room: int(1..100); repeat n { int(1..100), int(1..1000) }", "
n, room = many(2)
items = sorted((many(2) for _ in range(n)), key=lambda item: -item[1] / item[0])
best, greedy, left = [0] * (room + 1), 0, room
for weight, value in items:
    for r in range(room, weight - 1, -1): best[r] = max(best[r], best[r - weight] + value)
    if weight <= left: greedy, left = greedy + value, left - weight
print(«best[room]¦greedy»)
" => "WA", 6;

    state_is_not_reset_between_tests: "py", "t: int(1..10^4); tests t { n: int(1..10^5); int(1..10^9)[n] }; require sum(n) <= 2*10^5", "
seen = set()
for _ in range(one()):
    «seen.clear()¦pass»
    seen.update(many(one()))
    print(len(seen))
" => "WA", 5;

    touching_intervals_are_not_merged: "py", "n: int(1..10^5); repeat n { l: int(0..10^9), int(l+1..10^9) }", "
pieces, end = 0, -1
for l, r in sorted(many(2) for _ in range(one())):
    pieces += l «>¦>=» end
    end = max(end, r)
print(pieces)
" => "WA", 5;

    overlapping_matches_are_missed: "py", "string([a-z], 1..1000); string([a-z], 1..1000)", "
text, word = tokens
print(«sum(text.startswith(word, i) for i in range(len(text)))¦text.count(word)»)
" => "WA", 2;

    a_diameter_is_taken_through_the_root: "py", "n: int(1..10^5); tree(n) parents", "
n = one()
parent, down, best = [0, 0] + many(n - 1), [0] * (n + 1), 0
for v in range(n, 1, -1):
    if «True¦parent[v] == 1»: best = max(best, down[parent[v]] + down[v] + 1)
    down[parent[v]] = max(down[parent[v]], down[v] + 1)
print(best)
" => "WA", 6;

    edges_are_taken_to_point_away_from_the_root: "py", "n: int(1..10^5); tree(n)", "
n = one()
near = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = many(2)
    near[u].append(v)«; near[v].append(u)¦»
depth, order = {1: 0}, [1]
for u in order:
    for v in near[u]:
        if v not in depth: depth[v] = depth[u] + 1; order.append(v)
print(max(depth.values()))
" => "WA", 3;

    a_vertex_is_closed_when_it_is_first_seen: "py", "n: int(2..10^5), m: int(1..2*10^5); graph(n, m) connected weights int(1..10^9)", "
n, m = many(2)
near = [[] for _ in range(n + 1)]
for u, v, w in (many(3) for _ in range(m)): near[u].append((v, w)); near[v].append((u, w))
far, queue = {1: 0}, [(0, 1)]
while queue:
    d, u = heapq.heappop(queue)
    for v, w in near[u]:
        if v not in far« or d + w < far[v]¦»: far[v] = d + w; heapq.heappush(queue, (d + w, v))
print(far[n])
" => "WA", 11;

    a_vertex_seen_twice_is_taken_for_a_cycle: "py", "n: int(1..200), m: int(0..400); graph(n, m) directed", "
n, m = many(2)
edges, state = [many(2) for _ in range(m)], {}
def loops(u):
    state[u] = 'open'
    found = any(«state[v] == 'open'¦True» if v in state else loops(v) for a, v in edges if a == u)
    state[u] = 'closed'
    return found
print(loops(1))
" => "WA", 8;

    an_update_adds_where_it_should_set: "py",
    "n: int(1..1000), q: int(1..1000); int(0..10^9)[n]; repeat q { either { \"1\", int(1..n), int(0..10^9) } or { \"2\", l: int(1..n), int(l..n) } }", "
n, q = many(2)
a = many(n)
for kind, x, y in (many(3) for _ in range(q)):
    if kind == 1: a[x - 1] «=¦+=» y
    else: print(sum(a[x - 1:y]))
" => "WA", 9;

    a_path_through_a_grid_never_goes_up: "py", "n: int(1..50), m: int(1..50); repeat n { row: string([.#S], m) }; require count(row, \"S\") == 1", "
n, m = many(2)
free = {(i, j): c for i, row in enumerate(tokens) for j, c in enumerate(row) if c != '#'}
reached = [cell for cell in free if free[cell] == 'S']
del free[reached[0]]
for i, j in reached:
    reached += [cell for cell in [(i, j + 1), (i, j - 1), (i + 1, j)«, (i - 1, j)¦»] if free.pop(cell, 0)]
print(len(reached))
" => "WA", 4;

    a_square_root_is_taken_in_floating_point: "py", "int(1..10^18)", "
import math
n = one()
print(«math.isqrt(n)¦int(math.sqrt(n))»)
" => "WA", 1;
}
