#include "core/worker/validation/Judge.h"

#include "core/worker/interpreter/Addresses.h"
#include "core/worker/validation/Results.h"

#include <cmath>

namespace irscope::worker::validation {
namespace {

using protocol::Verdict;

constexpr double kSpreadsAllowed = 16;
/// An element that the noise moves by more than this part of itself is not compared. It hangs on a
/// comparison, an index or an order, and so might be anything.
constexpr double kSpreadOfChaos = 0.05;
/// It is allowed on top, wherever the reference has an inexact operation.
constexpr double kRelativeErrorAllowed = 1e-5;
/// The noise is four times as loud in each further series, to reach the comparisons that it nearly turns.
constexpr std::uint32_t kRunsOfSeries = 16;
constexpr std::uint32_t kSeries = 3;
/// A version that takes this many times the reference's instructions is taken not to end.
constexpr std::uint64_t kMostSlowdown = 200;

double numberOf(Bits bits, Scalar type) {
    return type.isFloat() ? toDouble(bits, type) : static_cast<double>(signExtended(bits, type.bits));
}

/// In the bits that the first has defined. All NaNs are alike.
bool hasSameBits(Value expected, Value actual, Scalar type) {
    return ((expected.bits ^ actual.bits) & ~expected.undef) == 0 ||
           (type.isFloat() && std::isnan(toDouble(expected.bits, type)) &&
            std::isnan(toDouble(actual.bits, type)));
}

double distanceOf(Value one, Value other, Scalar type) {
    const double distance = std::fabs(numberOf(one.bits, type) - numberOf(other.bits, type));
    return std::isnan(distance) ? HUGE_VAL : type.isFloat() ? distance : std::max(distance, 1.0);
}

} // namespace

Judge::Judge(const Program& reference, const Signature& signature, const Case& usable,
             const protocol::Strictness& strictness)
    : reference_(reference), signature_(signature), case_(usable), isExact_(strictness.isExact) {
    const Scalar type = Scalar::of(protocol::ElementType::F64);
    if (const std::optional<Bits> tolerance = parseNumber(strictness.tolerance, type))
        tolerance_ = toDouble(*tolerance, type);
}

/// Undef is followed only roughly through arithmetic, and neither IGC nor fast-math is careful of poison. So
/// a branch on those is judged by what comes of it.
RunOptions Judge::optionsForVersions() const {
    return {.instructionLimit = kMostSlowdown * case_.expected.instructions + 1'000'000,
            .toleratesUndef = true,
            .toleratesPoison = signature_.platform().isIgc || signature_.hasFastMath()};
}

Outcome Judge::run(const Program& program, const RunOptions& options) {
    Outcome outcome = execute(program, signature_.platform(), case_.dispatch, options);
    effort_ += effortOf(outcome);
    return outcome;
}

std::vector<protocol::Watched> Judge::watch(const Program& version, std::uint32_t workItem) const {
    RunOptions options = optionsForVersions();
    options.watchedWorkItem = workItem;
    return execute(version, signature_.platform(), case_.dispatch, options).watched;
}

std::uint32_t Judge::writerOfStrayElement(const Program& version) const {
    RunOptions options = optionsForVersions();
    options.findsRaces = true;
    const Finding finding = compare(execute(version, signature_.platform(), case_.dispatch, options));
    return finding.difference && finding.difference->workItem != kNobody ? finding.difference->workItem : 0;
}

Finding Judge::judge(const Program& version) {
    const Outcome actual = run(version, optionsForVersions());
    if (actual.fault && !actual.fault->isUndefinedBehaviour())
        return judgeFault(*actual.fault);
    Finding finding = actual.fault ? judgeFault(*actual.fault) : compare(actual);
    while (finding.verdict == Verdict::WrongValue && calibrateFurther())
        finding = compare(actual);

    // Waves run one after the other, so a missing barrier need not change any result.
    if (finding.isAlarm() || actual.barriers < case_.expected.barriers)
        if (std::optional<Fault> race = newRaceIn(version))
            return {.verdict = Verdict::UndefinedBehaviour,
                    .fault = std::move(race),
                    .difference = finding.difference};
    if (finding.verdict == Verdict::Same && actual.tolerated)
        return {.verdict = Verdict::MorePoison, .fault = actual.tolerated};
    return finding;
}

std::optional<Fault> Judge::newRaceIn(const Program& version) {
    const auto raceIn = [this](const Program& program, bool withAtomics) {
        RunOptions options = optionsForVersions();
        options.findsRaces = true;
        options.racesWithAtomics = withAtomics;
        const std::optional<Fault> fault = run(program, options).fault;
        return fault && fault->kind == Fault::Kind::Race ? fault : std::nullopt;
    };
    const std::optional<Fault> race = raceIn(version, /*withAtomics=*/true);
    return race && raceIn(reference_, /*withAtomics=*/true) ? raceIn(version, /*withAtomics=*/false) : race;
}

Finding Judge::judgeFault(Fault fault) {
    if (fault.kind == Fault::Kind::Unsupported || fault.kind == Fault::Kind::Limit)
        return {.verdict = Verdict::Unsupported, .fault = std::move(fault)};
    // An index that was worked out in floats may have moved out of bounds as those may.
    while (case_.expected.isInexact && !unstableWorkItems_.contains(fault.workItem) && calibrateFurther()) {
    }
    if (unstableWorkItems_.contains(fault.workItem))
        return {};
    return {.verdict = fault.kind == Fault::Kind::Endless ? Verdict::WrongValue : Verdict::UndefinedBehaviour,
            .fault = std::move(fault)};
}

bool Judge::isWithinTolerance(Place place, Value expected, Value actual, Scalar type) const {
    const auto spread = spreads_.find(place);
    const double distance = distanceOf(expected, actual, type);
    double allowed = spread != spreads_.end() ? kSpreadsAllowed * spread->second : 0;
    const double size = std::fabs(numberOf(expected.bits, type));
    if (spread != spreads_.end() && spread->second > (type.isFloat() ? kSpreadOfChaos * size : 1))
        return true;
    if (type.isFloat() && std::isfinite(size) && !isExact_) {
        if (tolerance_)
            allowed += *tolerance_ * size;
        else if (case_.expected.isInexact)
            allowed += kRelativeErrorAllowed * size + smallestNormal(type);
    }
    // Zeros of different signs are no distance apart.
    return distance == 0 ? allowed > 0 || tolerance_ || (signature_.hasFastMath() && !isExact_) ||
                               spread != spreads_.end()
                         : distance <= allowed;
}

protocol::Difference Judge::describe(Place place, Scalar type, const Object& actual) const {
    const auto [address, at] = place;
    const Object& expected = case_.expected.objects.at(address);
    std::uint64_t origin = 0;
    for (const Dispatch::Argument& argument : case_.dispatch.arguments)
        for (std::size_t index = 0; index < argument.values.size(); ++index)
            if (argument.fields[index].type.kind == Scalar::Kind::Pointer &&
                baseOf(argument.values[index]) == address)
                origin = argument.values[index] - address;
    const auto writerIn = [at = at](const Object& object) {
        return at < object.accesses.size() ? object.accesses[at].write.workItem : kNobody;
    };
    return {.buffer = expected.name,
            .element = nameOfElement(expected, at, type, origin),
            .expected = toText(expected.load(at, type), type),
            .actual = toText(actual.load(at, type), type),
            .workItem = writerIn(expected) != kNobody ? writerIn(expected) : writerIn(actual)};
}

Finding Judge::compare(const Outcome& actual) const {
    std::map<Verdict, protocol::Difference> differences;
    for (const auto& [address, expected] : case_.expected.objects) {
        const auto counterpart = actual.objects.find(address);
        if (counterpart == actual.objects.end() || !expected.isResult || expected.equals(counterpart->second))
            continue;
        forEachElement(expected, counterpart->second,
                       [&, address = address, &expected = expected](std::uint64_t at, Scalar type) {
                           const Value wanted = expected.load(at, type);
                           const Value got = counterpart->second.load(at, type);
                           if (wanted.isPoison || (wanted.undef != 0 && type.isFloat()))
                               return;
                           const bool isRight = hasSameBits(wanted, got, type) ||
                                                isWithinTolerance({address, at}, wanted, got, type);
                           const bool isLessDefined =
                               got.isPoison ? wanted.undef != type.mask() : (got.undef & ~wanted.undef) != 0;
                           if (isRight && !isLessDefined)
                               return;
                           const Verdict verdict =
                               isRight || got.isPoison ? Verdict::MorePoison : Verdict::WrongValue;
                           if (!differences.contains(verdict))
                               differences[verdict] = describe({address, at}, type, counterpart->second);
                           ++differences[verdict].count;
                       });
    }
    return differences.empty()
               ? Finding()
               : Finding{.verdict = differences.begin()->first, .difference = differences.begin()->second};
}

bool Judge::calibrateFurther() {
    const bool blurs = case_.expected.isInexact && !isExact_ && !tolerance_;
    if (noisyRuns_ == (blurs ? kSeries : 1) * kRunsOfSeries)
        return false;
    RunOptions options = optionsForVersions();
    options.survivesFaults = true;
    options.noiseGain = isExact_ || tolerance_ ? 0 : 1 << 2 * (noisyRuns_ / kRunsOfSeries);
    options.noiseSeed = ++noisyRuns_;
    const Outcome noisy = run(reference_, options);
    unstableWorkItems_.insert(noisy.faultyWorkItems.begin(), noisy.faultyWorkItems.end());
    for (const auto& [address, expected] : case_.expected.objects) {
        const auto counterpart = noisy.objects.find(address);
        if (counterpart == noisy.objects.end())
            continue;
        forEachElement(
            expected, counterpart->second,
            [&, address = address, &expected = expected](std::uint64_t at, Scalar type) {
                const Value wanted = expected.load(at, type);
                const Value got = counterpart->second.load(at, type);
                if (hasSameBits(wanted, got, type) && got.isDefined())
                    return;
                // An integer may hold the bits of several floats, which a later version stores one by one.
                for (std::uint64_t byte = at; byte < at + (type.isFloat() ? 1 : type.bytes()); ++byte) {
                    double& spread = spreads_[{address, byte}];
                    spread = std::max(spread, got.isDefined() ? distanceOf(wanted, got, type) : HUGE_VAL);
                }
            });
    }
    return true;
}

} // namespace irscope::worker::validation
