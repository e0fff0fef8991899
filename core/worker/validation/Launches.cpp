#include "core/worker/validation/Launches.h"

#include "core/protocol/Wire.h"
#include "core/worker/validation/Results.h"

#include <algorithm>
#include <set>

namespace irscope::worker::validation {
namespace {

using protocol::Argument;
using protocol::Fill;
using protocol::Launch;

constexpr std::uint32_t kMostRounds = 40;
constexpr std::uint64_t kMostEffortOfSearch = 3'000'000;
/// A launch that takes more is set aside, in the hope of a quicker one.
constexpr std::uint64_t kInstructionsOfQuickLaunch = 300'000;
constexpr std::uint64_t kMostBytesOfFirstLaunch = 8 << 20;
constexpr std::uint64_t kLeastRoomOfFurtherLaunch = 64 << 10;
constexpr std::uint32_t kAttempts = 4;
/// Nearest texels, clamped to the edge.
constexpr const char* kUsualSampler = "18";

std::uint32_t productOf(const Size3& size) {
    return size[0] * size[1] * size[2];
}

bool hasSeveralWriters(const Outcome& outcome) {
    std::set<std::uint32_t> writers{kNobody};
    for (const auto& [address, object] : outcome.objects)
        for (const Accesses& byte : object.accesses)
            if (writers.insert(byte.write.workItem); writers.size() > 2)
                return true;
    return false;
}

bool isBeyondHelpOfSizes(const std::optional<Fault>& fault) {
    return fault && (fault->kind == Fault::Kind::Endless || fault->kind == Fault::Kind::OutOfPrivate);
}

/// Keeps, of the launches that were not usable, the one with the fault that is least likely to be an accident
/// of the sizes: the one that most launches have. A race counts double, since it causes other faults.
class Failures {
public:
    void add(Case failed) {
        const std::optional<Fault>& fault = failed.expected.fault;
        int score = failed.written > 0 ? 1 : 0;
        if (fault && fault->kind != Fault::Kind::Endless)
            score = scores_[{fault->place, fault->kind}] += fault->kind == Fault::Kind::Race ? 4 : 2;
        hasRace_ |= fault && fault->kind == Fault::Kind::Race;
        if (fault && fault->kind == Fault::Kind::DivergentBarrier)
            smallestDivergentGroup_ = std::min(smallestDivergentGroup_, failed.dispatch.itemsOfGroup());
        const auto sameFault = [&] {
            return fault && best_->expected.fault && fault->place == best_->expected.fault->place &&
                   fault->kind == best_->expected.fault->kind;
        };
        if (!best_ || (score > bestScore_ && !sameFault()))
            best_ = std::move(failed);
        bestScore_ = std::max(bestScore_, score);
    }

    Case best() && { return std::move(best_).value_or(Case()); }

    /// A group that is small enough has no divergent barrier, and a lone work-item has no race.
    bool wouldHideBarrier(const Size3& groupSize) const {
        return smallestDivergentGroup_ != ~0U &&
               productOf(groupSize) < std::min(smallestDivergentGroup_, 64U);
    }
    bool wouldHideRace(const Outcome& outcome) const { return hasRace_ && !hasSeveralWriters(outcome); }

private:
    bool hasRace_ = false;
    std::uint32_t smallestDivergentGroup_ = ~0U;
    std::map<std::pair<protocol::InstructionPlace, Fault::Kind>, int> scores_;
    std::optional<Case> best_;
    int bestScore_ = 0;
};

} // namespace

Launches::Launches(const Program& reference, const Signature& signature, Launch given,
                   std::uint64_t instructionLimit)
    : reference_(reference), signature_(signature), given_(std::move(given)),
      instructionLimit_(instructionLimit), types_(signature.inputs().size(), signature.likelyType()) {}

bool Launches::dependsOnSeed() const {
    for (std::size_t index = 0; index < given_.arguments.size(); ++index) {
        const Input& input = signature_.inputs()[index];
        if ((input.holdsElements() || input.kind == Input::Kind::Number) &&
            given_.arguments[index].fill.value_or(Fill::Random) >= Fill::Positive)
            return true;
    }
    return false;
}

/// A dimension that the kernel does not ask for has the size 1, or its work-items would all do the same.
std::vector<Launches::Geometry> Launches::geometries() const {
    static const std::array<std::vector<Geometry>, 3> usual{
        std::vector<Geometry>{{{2, 1, 1}, {128, 1, 1}},
                              {{2, 1, 1}, {256, 1, 1}},
                              {{2, 1, 1}, {64, 1, 1}},
                              {{1, 1, 1}, {64, 1, 1}},
                              {{2, 1, 1}, {32, 1, 1}},
                              {{1, 1, 1}, {512, 1, 1}},
                              {{1, 1, 1}, {1024, 1, 1}},
                              {{1, 1, 1}, {16, 1, 1}}},
        {{{2, 2, 1}, {8, 8, 1}},
         {{1, 1, 1}, {16, 16, 1}},
         {{1, 1, 1}, {8, 8, 1}},
         {{1, 2, 1}, {32, 8, 1}},
         {{2, 2, 1}, {64, 1, 1}},
         {{2, 2, 1}, {1, 64, 1}},
         {{1, 1, 1}, {32, 32, 1}},
         {{2, 2, 1}, {4, 4, 1}}},
        {{{2, 2, 2}, {4, 4, 2}}, {{1, 1, 1}, {8, 8, 4}}, {{1, 1, 1}, {4, 4, 4}}}};
    std::vector<Geometry> all;
    const auto add = [&](Geometry geometry) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const bool hasLocalId = axis < dimensions_ && (localIds_ >> axis & 1) != 0;
            geometry.groups[axis] = axis >= dimensions_ || (groupIds_ >> axis & 1) == 0 ? 1
                                    : hasLocalId ? geometry.groups[axis]
                                                 : 4;
            geometry.groupSize[axis] = hasLocalId ? geometry.groupSize[axis] : 1;
        }
        geometry.groupSize = signature_.requiredGroup().value_or(geometry.groupSize);
        std::ranges::copy(given_.groups, geometry.groups.begin());
        std::ranges::copy(given_.groupSize, geometry.groupSize.begin());
        const auto isSame = [&](const Geometry& other) {
            return other.groups == geometry.groups && other.groupSize == geometry.groupSize;
        };
        if (signature_.allowsGroup(geometry.groupSize) && std::ranges::none_of(all, isSame))
            all.push_back(geometry);
    };
    // With one dimension fewer, in case the kernel only asks for an id and does not go by it.
    const unsigned dimensions = std::clamp<unsigned>(std::bit_width(localIds_ | groupIds_), 1, dimensions_);
    std::ranges::for_each(usual.at(dimensions - 1), add);
    if (dimensions == 3)
        std::ranges::for_each(usual[1], add);
    else if (dimensions == 2 && signature_.platform().isIgc)
        add(usual[0].front());
    if (all.empty())
        all.push_back({.groups = {1, 1, 1}, .groupSize = {signature_.largestGroup(), 1, 1}});
    return all;
}

Launches::Guess Launches::guessOf(std::uint32_t round) {
    const std::array<Guess, 8> plain{Guess{},
                                     {.integers = 16, .fill = Fill::Iota},
                                     {.integers = 4, .imageScale = 5},
                                     {.isMixed = true},
                                     {.fill = Fill::Iota, .imageScale = 5},
                                     {.integers = 2},
                                     {.fill = Fill::Zero},
                                     {.integers = 1}};
    return round < plain.size() ? plain.at(round)
                                : Guess{.isMixed = true,
                                        .fill = round % 4 == 0 ? Fill::Iota : Fill::Positive,
                                        .imageScale = round % 2 == 0 ? 2U : 5U};
}

std::vector<std::string> Launches::numbersOf(std::size_t input, const Draw& draw) const {
    std::vector<std::string> numbers(signature_.inputs()[input].fields.size());
    for (std::size_t element = 0; element < numbers.size(); ++element)
        numbers[element] = toText({.bits = draw[element]}, draw.type);
    return numbers;
}

Launch Launches::launchOf(const Geometry& geometry, std::uint32_t round) const {
    const Guess guess = guessOf(round);
    Launch launch = given_;
    launch.groups.assign(geometry.groups.begin(), geometry.groups.end());
    launch.groupSize.assign(geometry.groupSize.begin(), geometry.groupSize.end());
    const Size3 size = Dispatch{.groups = geometry.groups, .groupSize = geometry.groupSize}.globalSize();
    const Bits width = std::max<Bits>(size[0], 16);
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const Input& input = signature_.inputs()[index];
        Argument& argument = launch.arguments[index];
        const Scalar type = input.type();
        if (input.holdsElements()) {
            argument.type = argument.type.value_or(types_[index]);
            argument.fill =
                argument.fill.value_or(Scalar::of(*argument.type).isFloat() ? Fill::Positive : guess.fill);
            for (std::size_t axis = 0; given_.arguments[index].shape.empty() && axis < input.image.dimensions;
                 ++axis)
                argument.shape.push_back(std::min(size.at(axis), 64U) * (axis < 2 ? guess.imageScale : 1) +
                                         2);
        } else if (input.kind != Input::Kind::LocalBuffer && argument.numbers.empty()) {
            const std::array<Bits, 8> choices{width, width, width, 0, 1, 2, geometry.groupSize[0], 4};
            const Bits integer = guess.isMixed ? choices.at(scrambled(round, index) % choices.size())
                                               : guess.integers.value_or(width);
            if (argument.fill || type.isFloat())
                argument.numbers =
                    numbersOf(index, signature_.drawOf(argument.fill.value_or(Fill::Positive), type,
                                                       launch.seed + (argument.fill ? 0 : round), index));
            else if (input.kind == Input::Kind::Sampler)
                argument.numbers = {kUsualSampler};
            else
                argument.numbers = {std::to_string(type.bits > 8 ? std::min(integer, type.signBit() - 1)
                                                                 : std::min<Bits>(integer, 1))};
            argument.fill = Fill::Numbers;
        }
        if (input.kind == Input::Kind::Number)
            argument.type = type.element();
    }
    return launch;
}

Case Launches::run(Launch launch, std::uint64_t instructionLimit, std::uint64_t mostBytes, bool findsRaces) {
    Case result{.launch = std::move(launch)};
    result.dispatch = signature_.dispatchOf(result.launch, mostBytes);
    result.expected = execute(reference_, signature_.platform(), result.dispatch,
                              {.instructionLimit = std::min(instructionLimit, instructionLimit_),
                               .survivesFaults = true,
                               .findsRaces = findsRaces,
                               .isReference = true});
    effort_ += 2 * effortOf(result.expected);
    for (const auto& [address, object] : result.expected.objects)
        forEachElement(object, object, [&](std::uint64_t at, Scalar type) {
            result.written += object.wasWrittenAt(at) ? 1 : 0;
            result.undefined += object.load(at, type).isDefined() ? 0 : 1;
        });
    return result;
}

Case Launches::probe(Launch launch, std::uint64_t instructionLimit, std::uint64_t mostBytes,
                     bool findsRaces) {
    for (int pass = 0;; ++pass) {
        Case probed = run(launch, instructionLimit, mostBytes, findsRaces);
        localIds_ |= probed.expected.localIdsRead;
        groupIds_ |= probed.expected.groupIdsRead;
        bool agrees = true;
        for (std::size_t index = 0; index < types_.size(); ++index) {
            if (!signature_.inputs()[index].holdsElements() || given_.arguments[index].type)
                continue;
            const std::optional<Scalar> accessed =
                probed.expected.objects.at(signature_.addressOf(index)).accessedType;
            types_[index] = accessed ? accessed->element() : types_[index];
            agrees &= std::exchange(launch.arguments[index].type, types_[index]) == types_[index];
        }
        if (agrees || pass == 2)
            return probed;
    }
}

Case Launches::settle(const Case& probed) {
    Launch launch = probed.launch;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        Argument& argument = launch.arguments[index];
        if (signature_.inputs()[index].kind != Input::Kind::Buffer || argument.count != 0)
            continue;
        const Object& object = probed.expected.objects.at(signature_.addressOf(index));
        const std::uint64_t bytes = argument.fill == Fill::Bytes
                                        ? object.size()
                                        : std::max<std::uint64_t>((object.extent + 63) / 64 * 64, 64);
        const unsigned elementBytes = protocol::bytesOf(argument.type.value_or(types_[index]));
        argument.count = std::max((bytes + elementBytes - 1) / elementBytes, argument.offset);
    }
    return run(std::move(launch), instructionLimit_, 0);
}

/// IGC's library asks for all three ids, whichever is wanted. True if the kernel goes by fewer than was
/// thought.
bool Launches::dropIdleDimensions(const Case& usable) {
    const auto resultsWith = [&](unsigned dimensions) {
        return execute(reference_, signature_.platform(), usable.dispatch,
                       {.instructionLimit = kInstructionsOfQuickLaunch,
                        .survivesFaults = true,
                        .dimensions = dimensions})
            .objects;
    };
    const auto isSame = [](const auto& one, const auto& other) { return one.second.equals(other.second); };
    const unsigned tried = usable.dispatch.dimensions();
    unsigned needed = tried;
    while (needed > 1 && std::ranges::equal(usable.expected.objects, resultsWith(needed - 1), isSame))
        --needed;
    return needed < tried && std::exchange(dimensions_, needed) > needed;
}

/// Work-items that each write a tile meet in a matrix whose rows are shorter than all their tiles. So after a
/// race, each open integer in turn is made much larger. If that does not help, the case stays as it is.
Case Launches::withLongerRows(Case probed) {
    constexpr std::uint32_t kWidestTile = 16;
    if (!probed.expected.fault || probed.expected.fault->kind != Fault::Kind::Race)
        return probed;
    for (std::size_t index = 0; index < given_.arguments.size() && effort_ < kMostEffortOfSearch; ++index) {
        const Input& input = signature_.inputs()[index];
        if (input.kind != Input::Kind::Number || input.type().isFloat() || input.type().bits < 32 ||
            given_.arguments[index].fill)
            continue;
        Launch launch = probed.launch;
        launch.arguments[index].numbers = {std::to_string(kWidestTile * probed.dispatch.globalSize()[0])};
        if (Case wider = probe(std::move(launch), kInstructionsOfQuickLaunch, kMostBytesOfFirstLaunch);
            wider.isUsable() && hasSeveralWriters(wider.expected))
            return wider;
    }
    return probed;
}

/// It takes a run to learn which ids the kernel asks for.
void Launches::learnDimensions() {
    Case scout;
    for (unsigned known = ~0U;
         std::exchange(known, localIds_ << 3 | groupIds_) != (localIds_ << 3 | groupIds_);)
        scout = probe(launchOf(geometries().front(), 0), kInstructionsOfQuickLaunch / 4,
                      kMostBytesOfFirstLaunch, /*findsRaces=*/false);
    if (scout.written > 0 && !scout.expected.fault)
        dropIdleDimensions(scout);
    else if (signature_.platform().isIgc)
        dimensions_ = std::min(dimensions_, 2U);
}

Case Launches::first() {
    learnDimensions();
    Failures failures;
    std::optional<Launch> slow;
    std::set<std::string> tried;
    for (std::uint32_t round = 0; round < kMostRounds && effort_ < kMostEffortOfSearch; ++round) {
        const std::vector<Geometry> all = geometries();
        for (std::size_t index = 0; index < all.size() && effort_ < kMostEffortOfSearch; ++index) {
            Launch launch = launchOf(all[index], round);
            if (failures.wouldHideBarrier(all[index].groupSize) ||
                !tried.insert(protocol::encode(launch)).second)
                continue;
            Case probed = probe(std::move(launch), kInstructionsOfQuickLaunch, kMostBytesOfFirstLaunch);
            if (round == 0)
                probed = withLongerRows(std::move(probed));
            const std::optional<Fault>& fault = probed.expected.fault;
            if (fault && fault->kind == Fault::Kind::Unsupported)
                return probed;
            if (probed.isUsable() && !failures.wouldHideRace(probed.expected))
                return given_.groupSize.empty() && dropIdleDimensions(probed) ? first()
                                                                              : remember(settle(probed));
            const bool isOfArguments = isBeyondHelpOfSizes(fault);
            if (fault && fault->kind == Fault::Kind::Endless)
                slow = probed.launch;
            else if (!probed.isUsable())
                failures.add(std::move(probed));
            if (isOfArguments)
                break;
        }
    }
    if (!slow)
        return std::move(failures).best();
    Case probed = probe(*slow, instructionLimit_, kMostBytesOfFirstLaunch);
    return probed.isUsable() ? remember(settle(probed)) : std::move(probed);
}

Case Launches::remember(Case first) {
    first_ = first.launch;
    firstInstructions_ = first.expected.instructions;
    for (const auto& [address, object] : first.dispatch.objects)
        firstBytes_ = std::max(firstBytes_, object.size());
    return first;
}

/// Each attempt is tamer than the one before.
Launch Launches::varied(std::uint32_t number, std::uint32_t attempt) const {
    Launch launch = first_;
    launch.seed += number;
    const Fill wild = number == 1 ? Fill::Small : number % 4 == 2 ? Fill::Edges : Fill::Random;
    const Bits width = std::max(launch.groups[0] * launch.groupSize[0], 16U);
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const Input& input = signature_.inputs()[index];
        const Argument& given = given_.arguments[index];
        Argument& argument = launch.arguments[index];
        const Bits random = scrambled(scrambled(launch.seed, attempt), index);
        if (input.holdsElements()) {
            argument.count = given.count;
            const bool isFloat = Scalar::of(argument.type.value_or(types_[index])).isFloat();
            if (!given.fill &&
                (attempt < 2 || (attempt == 2 && random % 2 == 0) || (isFloat && number % 2 == 0)))
                argument.fill = wild;
        } else if (input.kind == Input::Kind::Number && given.fill != Fill::Numbers) {
            const Scalar type = input.type();
            const std::array<Bits, 10> sizes{
                0, 1, 2, 3, 5, 8, width - 1, width / 2 + 1, 4 * width + 3, 16 * width};
            const bool varies = number > 2 && attempt + 1 < kAttempts && random % (2 + 2 * attempt) == 0;
            const bool isWild = type.isFloat() || (attempt == 0 && (random >> 8) % 3 == 0);
            if (given.fill || (varies && isWild))
                argument.numbers = numbersOf(
                    index, signature_.drawOf(given.fill.value_or(attempt == 0 ? Fill::Random : Fill::Small),
                                             type, launch.seed, index));
            else if (varies)
                argument.numbers = {
                    toText({.bits = sizes.at((random >> 16) % sizes.size()) & type.mask()}, type)};
        }
    }
    return launch;
}

/// False if too few are left. Work-items that communicate are left out by whole groups.
bool Launches::leaveOutFaultyWorkItems(Case& probed, std::uint64_t instructionLimit,
                                       std::uint64_t mostBytes) {
    for (int pass = 0; pass < 3 && probed.expected.fault && probed.expected.fault->kind < Fault::Kind::Race;
         ++pass) {
        const std::uint32_t unit = probed.expected.communicates ? probed.dispatch.itemsOfGroup() : 1;
        std::set<std::uint32_t> leftOut(probed.launch.leftOut.begin(), probed.launch.leftOut.end());
        for (const std::uint32_t workItem : probed.expected.faultyWorkItems)
            for (std::uint32_t each = workItem / unit * unit;
                 !leftOut.contains(each) && each < (workItem / unit + 1) * unit; ++each)
                leftOut.insert(each);
        if (leftOut.size() * 8 > probed.dispatch.workItems() * 7)
            return false;
        probed.launch.leftOut.assign(leftOut.begin(), leftOut.end());
        probed = run(probed.launch, instructionLimit, mostBytes);
    }
    return probed.isUsable();
}

std::optional<Case> Launches::further(std::uint32_t number) {
    const std::uint64_t instructionLimit = std::max<std::uint64_t>(4 * firstInstructions_, 30'000);
    const std::uint64_t mostBytes = std::max(4 * firstBytes_, kLeastRoomOfFurtherLaunch);
    for (std::uint32_t attempt = 0; attempt < kAttempts; ++attempt) {
        Case probed = run(varied(number, attempt), instructionLimit, mostBytes);
        // The first further launch has only small numbers, which no kernel can fairly exclude by not setting
        // a variable.
        if (number == 1 && probed.expected.fault && probed.expected.fault->kind == Fault::Kind::Uninitialized)
            return probed;
        if (leaveOutFaultyWorkItems(probed, instructionLimit, mostBytes))
            if (Case settled = settle(probed); settled.isUsable())
                return settled;
    }
    return std::nullopt;
}

} // namespace irscope::worker::validation
