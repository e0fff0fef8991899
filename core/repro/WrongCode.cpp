#include "core/repro/WrongCode.h"

#include "core/engines/PlainCommand.h"
#include "core/repro/HostHarness.h"
#include "core/repro/Markdown.h"
#include "core/repro/ModuleText.h"
#include "core/repro/Sameness.h"
#include "core/validate/WorkItemValues.h"

#include <QJsonDocument>

namespace irscope::repro {
namespace {

const char* const kStartOfComparison = R"sh(#!/bin/sh
# Runs the kernel of two modules on the CPU, on the same launch.
#
# usage: compare.sh BEFORE AFTER
# Exit status: 0 they compute the same, 1 they do not, 2 a tool is missing, 3 they cannot be compared.

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) && work=$(mktemp -d) || exit 2
trap 'rm -rf -- "$work"' EXIT

# Where llc is stopped after a pass, it writes the IR inside MIR.
ir_in() {
    sed -e '/^--- |$/,/^\.\.\.$/{ /^--- |$/d; /^\.\.\.$/{ s/.*//; q; }; s/^  //; }' -- "$1"
}
)sh";

const char* const kThroughIrscope =
    R"sh(command -v irscope >/dev/null || { echo "compare.sh: cannot find irscope" >&2; exit 2; }

echo "compare.sh: no stock tool can run this kernel, so this uses irscope" >&2
{ echo '%1' && ir_in "$1" && echo '%2' && ir_in "$2"; } >"$work/pair.log" || exit 3
irscope run "$work/pair.log" -o "$work/pair.irscope" 2>/dev/null || exit 3
irscope validate "$work/pair.irscope" --launch "$here/launch.json"%3 >"$work/answer"
status=$?
cat "$work/answer"
[ "$status" -ne 1 ] || exit 1
head -n 1 "$work/answer" | grep -Eq ': (same|more-poison)$' || exit 3
)sh";

const char* const kThroughLli =
    R"sh(lli=$(command -v lli-%1 || command -v lli) || { echo "compare.sh: cannot find lli" >&2; exit 2; }

result_of() {
    ir_in "$1" | sed %2 >"$work/kernel.ll" &&
        "$lli"%3 --extra-module="$work/kernel.ll" "$here/harness.ll"
}

expected=$(result_of "$1") && actual=$(result_of "$2") || exit 3
printf 'expected: %s\nactual: %s\n' "$expected" "$actual"
[ "$expected" = "$actual" ]
)sh";

/// MIR starts with the IR, as an indented block of YAML.
std::string irIn(std::string module) {
    if (!isMir(module))
        return module;
    std::string ir;
    for (const std::string_view line : splitLines(std::string_view(module).substr(module.find('\n') + 1))) {
        if (line == "...")
            break;
        ir.append(line.substr(std::min<std::size_t>(2, line.size()))).push_back('\n');
    }
    return ir;
}

} // namespace

Result<std::vector<validate::Validation>> alarmsToExport(const Trace& trace, const ExportOptions& options) {
    std::vector<validate::Validation> alarms = TRY(validate::keptValidations(trace));
    std::erase_if(alarms, [&](const validate::Validation& each) {
        return !each.isAlarm() || !options.testCommand.isEmpty() ||
               (!options.kernel.isEmpty() && each.kernel() != options.kernel);
    });
    std::ranges::stable_sort(alarms, {}, &validate::Validation::stepOfFinding);
    return alarms;
}

WrongCode::WrongCode(const Trace& trace, validate::Validation alarm, Laboratory& laboratory,
                     std::stop_token stop)
    : trace_(trace), alarm_(std::move(alarm)), laboratory_(laboratory),
      options_{.launch = alarm_.checked.launch,
               .strictness = alarm_.strictness,
               .replay = {.stop = std::move(stop)}} {}

/// Nothing if the tools fail.
Result<std::optional<Trace>> WrongCode::pairOf(const Recipe& recipe) {
    Observation seen = TRY(laboratory_.run(recipe, limits_));
    if (seen.verdict != 0 || seen.status != 0)
        return std::nullopt;
    after_ = irIn(std::move(seen.output));
    return pairs_.import(recipe.job.input.bytes, after_, options_.replay.stop);
}

Expectation WrongCode::throughIrscope() const {
    const protocol::Strictness& strictness = options_.strictness;
    // A trace may come from anywhere, and so may its tolerance.
    const QString options = strictness.isExact ? " --exact"
                            : strictness.tolerance.empty()
                                ? ""
                                : " --tolerance " + shellQuoted(toQString(strictness.tolerance));
    Expectation expectation = limits_;
    expectation.kind = Expectation::Kind::WrongCode;
    expectation.files = {
        {.name = kComparisonFile,
         .bytes =
             kStartOfComparison +
             toBytes(
                 QString(kThroughIrscope).arg(validate::kHeadingBefore, validate::kHeadingAfter, options))},
        {.name = kLaunchFile,
         .bytes = QJsonDocument(validate::toJson(options_.launch)).toJson().toStdString()}};
    return expectation;
}

Result<std::optional<Reproduction>> WrongCode::find(const std::vector<Recipe>& recipes) {
    limits_ = TRY(limitsFor(trace_, alarm_.stepOfFinding()));
    for (const Recipe& recipe : recipes) {
        const std::optional<Trace> pair = TRY(pairOf(recipe));
        const Result<validate::Validation> found =
            pair ? validate::withSmallestLaunch(*pair, options_) : fail("no output");
        if (!found || !found->isAlarm())
            continue;
        options_.launch = found->checked.launch;
        options_.launch.seeds = 1;
        const Expectation expectation = throughIrscope();
        Observation observation = TRY(laboratory_.run(recipe, expectation));
        return Reproduction{
            .recipe = recipe, .expectation = expectation, .observation = std::move(observation)};
    }
    return std::nullopt;
}

/// It has to print what the interpreter expects for the module before the pass, and something else after it.
Result<> WrongCode::tryLli(Reproduction& reproduction, const Trace& pair,
                           const validate::Validation& validation) {
    const protocol::KernelExecuted reference =
        TRY(validate::executeKernel(pair, validation.referenceStep(), options_));
    const HostHarness harness = hostHarnessFor(reference, validation.checked.difference);
    if (harness.module.empty())
        return {};
    Expectation expectation = reproduction.expectation;
    expectation.files.front().bytes =
        kStartOfComparison + toBytes(QString(kThroughLli)
                                         .arg(QString::number(llvmOfTools(trace_.job(), trace_.run())),
                                              shellQuoted(editsForHost()),
                                              trace_.job().plan.typedPointers ? " -opaque-pointers" : ""));
    expectation.files.push_back({.name = kHarnessFile, .bytes = harness.module});
    const Observation seen = TRY(laboratory_.run(reproduction.recipe, expectation));
    if (seen.verdict != 0 || !seen.log.contains("expected: " + harness.expected + "actual: "))
        return {};
    reproduction.expectation = std::move(expectation);
    printedByLli_ = seen.log.sliced(seen.log.indexOf("expected: "));
    return {};
}

Result<> WrongCode::finish(Reproduction& reproduction) {
    const std::optional<Trace> pair = TRY(pairOf(reproduction.recipe));
    if (!pair)
        return fail("the pass no longer runs on the reduced module");
    const validate::Validation validation = TRY(validate::withSmallestLaunch(*pair, options_));
    options_.launch = validation.checked.launch;
    options_.launch.seeds = 1;
    reproduction.expectation = throughIrscope();
    TRY(tryLli(reproduction, *pair, validation));

    QStringList arguments;
    for (const protocol::Argument& argument : options_.launch.arguments)
        arguments << toQString(argument.name) + " = " + validate::toString(argument).left(200);
    const std::optional<protocol::Difference>& difference = validation.checked.difference;
    const QString element =
        difference ? code(toQString(difference->buffer + '[' + difference->element + ']')) : QString();
    const std::size_t leftOut = options_.launch.leftOut.size();
    expectedAndActual_ =
        "## Launch\n\n" + code(alarm_.kernel()) + " runs as " + validate::describeSizes(options_.launch) +
        (leftOut > 0 ? QString(", without %L1 of those work-items").arg(leftOut) : "") +
        ". `values.txt` has the values of the work-item beside each line.\n\n" +
        block(arguments.join(u'\n')) + "\n\n## Expected\n\n" +
        (difference ? element + " is " + toQString(difference->expected) + ", as it is before the pass."
                    : "The kernel is defined on this launch, as it is before the pass.") +
        "\n\n## Actual\n\n" + (difference ? element + " is " + toQString(difference->actual) + ".\n\n" : "") +
        block(validate::explain(*pair, validation).finding) +
        (printedByLli_.isEmpty() ? "" : "\n\nUnder `lli`:\n\n" + block(printedByLli_));
    const std::string values = toBytes(TRY(validate::listValues(*pair, validation)));
    reproduction.expectation.files.push_back({.name = kValuesFile, .bytes = values});
    return {};
}

QString WrongCode::note() const {
    return printedByLli_.isEmpty() ? "compare.sh needs irscope, since lli cannot show this difference."
                                   : "compare.sh shows the difference with lli, and needs only stock tools.";
}

} // namespace irscope::repro
