// The body is a list, with a set to find its cells.
#include <iostream>
#include <list>
#include <map>
#include <set>

using Cell = std::pair<int, int>;

int main() {
    int size, count;
    std::set<Cell> apples;
    std::map<int, char> turns;
    std::cin >> size >> count;
    for (Cell apple; count-- && std::cin >> apple.first >> apple.second;) apples.insert(apple);
    std::cin >> count;
    for (int second; count-- && std::cin >> second;) std::cin >> turns[second];

    std::list<Cell> body{{1, 1}};
    std::set<Cell> taken{{1, 1}};
    Cell step{0, 1};
    for (int second = 1;; second++) {
        Cell head{body.front().first + step.first, body.front().second + step.second};
        bool inside = 1 <= head.first && head.first <= size && 1 <= head.second && head.second <= size;
        if (!inside || !taken.insert(head).second) {
            std::cout << second << '\n';
            return 0;
        }
        body.push_front(head);
        if (!apples.erase(head)) {
            taken.erase(body.back());
            body.pop_back();
        }
        if (auto turn = turns.find(second); turn != turns.end())
            step = turn->second == 'L' ? Cell{-step.second, step.first} : Cell{step.second, -step.first};
    }
}
