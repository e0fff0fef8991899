// Large diffs, and searches through a whole trace.
#include "core/breakpoints/Search.h"
#include "core/history/History.h"
#include "core/support/Text.h"
#include "tests/bench/Bench.h"

#include <random>

namespace irscope::bench {
namespace {

constexpr int kLines = 30'000;
constexpr int kHistories = 20;

/// Unnamed values, so that leaving a line out renumbers all that follow.
std::string largeFunction(unsigned seed, int leavesOutEvery) {
    std::mt19937 random(seed);
    std::string text = "define i32 @f(i32 %0) {\n";
    for (int line = 0, value = 1; line < kLines; ++line) {
        const char* opcode = std::array{"add", "mul", "xor", "shl", "sub"}.at(random() % 5);
        const std::string constant = std::to_string(random() % 50);
        if (line % leavesOutEvery != leavesOutEvery - 1) {
            text += "  %" + std::to_string(value) + " = " + opcode + " i32 %" + std::to_string(value - 1) +
                    ", " + constant + '\n';
            ++value;
        }
    }
    return text + "  ret i32 %0\n}\n";
}

QString timeOf(const std::function<void()>& work) {
    QElapsedTimer clock;
    clock.start();
    work();
    return QString::number(millisecondsOf(clock), 'f', 0) + " ms";
}

} // namespace

void measureQueries() {
    const std::string original = largeFunction(1, kLines + 1);
    for (const auto& [what, other] : {std::pair("with a line in a hundred gone", largeFunction(1, 100)),
                                      {"wholly rewritten", largeFunction(2, kLines + 1)}})
        report(QString("diff of a 30,000-line function, ") + what, timeOf([&, &text = other] {
                   std::ignore = compare(Excerpt::of(original), Excerpt::of(text));
               }));

    for (const QString input : {"basic.spv", "basic.ll"}) {
        // Each opens the trace anew, so that nothing is cached.
        const QString path = recorded(input).path();
        const int last = recorded(input).timeline().stepCount() - 1;
        for (const Breakpoint& wanted :
             {Breakpoint{.argument = "fdiv"},
              {.kind = Breakpoint::Kind::Pattern, .argument = R"(f(div|rem) \w+)"}})
            report("find " + wanted.argument + " in " + input,
                   timeOf([&] { must(findHits(must(Trace::open(path)), wanted, {.last = last})); }));

        // The multiplications of the largest function, halfway through the run.
        const Trace trace = recorded(input);
        const QStringList functions = trace.timeline().definedFunctions();
        history::Spot spot{.step = last / 3};
        spot.function = *std::ranges::max_element(functions, {}, [&](const QString& name) {
            return trace.timeline().instructionsAt(name, spot.step);
        });
        const std::string text =
            must(trace.text(*trace.timeline().versionAt(PartKind::Function, spot.function, spot.step)));
        double slowest = 0;
        int count = 0;
        for (const std::string_view line : splitLines(text)) {
            if (contains(line, "fmul") && ++count <= kHistories) {
                QElapsedTimer clock;
                clock.start();
                must(history::historyOf(must(Trace::open(path)), spot));
                slowest = std::max(slowest, millisecondsOf(clock));
            }
            ++spot.line;
        }
        report(QString("slowest of %1 histories in %2").arg(std::min(count, kHistories)).arg(input),
               QString::number(slowest, 'f', 0) + " ms");
    }
}

} // namespace irscope::bench
