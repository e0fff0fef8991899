// Every child process is held to the limits, and a failure is put down to its true cause.
#include "core/support/Program.h"
#include "core/engines/Planner.h"
#include "core/repro/Bisection.h"
#include "tests/support/Fixtures.h"

#include <QTest>

#include <thread>
#include <unistd.h>

namespace irscope::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Children : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    static std::string failureOf(const Trace& trace, Status status) {
        const int step = trace.timeline().failedStep().value();
        EXPECT_EQ(trace.timeline().steps()[step].status, status);
        return must(trace.log(step)).failure;
    }
};

TEST_F(Children, OfTheFrontEndStopAtTheLimits) {
    const QString input = testInput("slow_front_end.cl");
    for (const char* target : {"amdgpu", "intel"}) {
        EXPECT_THAT(failureOf(record(input, {.target = target, .timeoutSeconds = 1}), Status::Timeout),
                    HasSubstr("time limit of 1 s"));
        EXPECT_THAT(failureOf(record(input, {.target = target, .memoryLimitMb = 200}), Status::Crashed),
                    HasSubstr("memory limit of 200 MB"));
    }
}

TEST_F(Children, OfTheFrontEndStopWhenCancelled) {
    Job job = must(planJob(must(loadInput(testInput("slow_front_end.cl"))), {.target = "amdgpu"}));
    job.input.headers.search.emplace(); // so that it is the compilation that gets cancelled
    std::stop_source stop;
    const std::jthread canceller([&] {
        while (childrenOf(getpid()).empty())
            std::this_thread::sleep_for(10ms);
        stop.request_stop();
    });
    EXPECT_THAT(errorOf(irscope::record(job, path("t"), {.stop = stop.get_token()})), HasSubstr("cancelled"));
    EXPECT_THAT(childrenOf(getpid()), testing::IsEmpty());
}

TEST_F(Children, OfAChildCountTowardsItsMemoryAndEndWithIt) {
    const Exit exit = must(runProgram(
        {.program = "sh", .arguments = {"-c", "tail /dev/zero; true"}, .limits = {.memoryMb = 100}}));
    EXPECT_EQ(exit.kind, Exit::Kind::OutOfMemory);

    const Captured run =
        must(captureProgram({.program = "sh", .arguments = {"-c", "sleep 1000 >/dev/null & echo $!"}}));
    const QString commandLine = "/proc/" + toQString(run.output).trimmed() + "/cmdline";
    EXPECT_TRUE(QTest::qWaitFor([&] { return readFile(commandLine).empty(); }, 20'000));
}

TEST_F(Children, ThatTestABisectionStopAtTheTimeLimit) {
    const Trace run = record(testInput("amdgpu_halves.ll"), {.timeoutSeconds = 3});
    EXPECT_THAT(
        errorOf(repro::bisect(run, {.kind = repro::Symptom::Kind::CommandFails, .text = "sleep 1000"})),
        HasSubstr("time limit of 3 s"));
}

TEST_F(Children, ThatOverflowTheirStackNameTheNesting) {
    constexpr int kDepth = 100'000;
    const std::string module =
        "@g = global " + std::string(kDepth, '{') + "i8" + std::string(kDepth, '}') + " undef\n";
    EXPECT_THAT(errorOf(tryRecord(write("deep.ll", module))), HasSubstr("nesting"));
}

} // namespace
} // namespace irscope::test
