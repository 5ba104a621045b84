#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

int depth(int left) { volatile int one = 1; int below = left ? depth(left - 1) : -1; return below + one; }

int main() {
    std::string action;
    std::ifstream("/dev/stdin") >> action;
    if (action == "ordinary") {
        std::thread([] { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }).join();
        std::ofstream("note") << "ok 예";
        std::getline(std::ifstream("note"), action);
        return std::puts(action.c_str()) < 0;
    }
    if (action == "deep") return std::printf("%d\n", depth(1000000)) < 0;
    if (action == "crash") return std::vector<int>(1).at(action.size());
    std::vector<std::string> held;
    for (int n = action == "grow" ? 1024 : 300; n--;) held.emplace_back(1 << 20, 'x');
    std::puts(held.back().substr(9, 1).c_str());
}
