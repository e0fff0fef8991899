#include "core/pressure/Pressure.h"

#include "core/assembly/Branches.h"
#include "core/divergence/Divergence.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

using Operands = std::optional<std::vector<RegisterOperand>>;

/// For a run that made no code.
constexpr int kUsualSimdWidth = 16;
constexpr int kUsualGrfBytes = 32;

/// How a target keeps the values of IR.
struct Storage {
    bool hasScalarUnit = false;
    int lanes = 1; ///< Intel's registers are not those of one lane: a divergent value takes room for all
    int registerBytes = 4;

    static Result<Storage> of(const Trace& trace, const QString& function) {
        const Vendor& vendor = *trace.job().plan.target.vendor;
        if (&vendor != &intel())
            return Storage{.hasScalarUnit = vendor.hasScalarUnit};
        const std::optional<Artifact> listing = TRY(trace.artifact(toString(ListingKind::Isa), function));
        const Artifact figures =
            TRY(trace.artifact(toString(ListingKind::Figures), function)).value_or(Artifact());
        const int width = toQString(textAfter(figures.text, "simdWidth ")).section(u'\n', 0, 0).toInt();
        return Storage{.lanes = width > 0 ? width : kUsualSimdWidth,
                       .registerBytes =
                           listing ? dialectOf(*listing, trace.job()).registerBytes() : kUsualGrfBytes};
    }

    /// Booleans live in flags, predicates or masks.
    void place(RegisterOperand& operand, const protocol::ValueFacts& facts) const {
        if (facts.bits <= 1)
            return;
        const auto bits = static_cast<int>(std::min(facts.bits, 1U << 16));
        operand.registerClass =
            hasScalarUnit && !facts.isDivergent ? RegisterClass::Scalar : RegisterClass::Vector;
        operand.unitBytes =
            lanes == 1 ? (bits + 31) / 32 * 4 : (bits + 7) / 8 * (facts.isDivergent ? lanes : 1);
    }
};

} // namespace

Result<> Pressure::check(const Job& job) {
    const Vendor* vendor = job.plan.target.vendor;
    if (vendor == nullptr || vendor->registerClasses.empty())
        return fail("this run is for no GPU with registers to count",
                    "Choose a target of AMD, NVIDIA or Intel.");
    return {};
}

Pressure::Pressure(const Job& job, SharedBytes text)
    : text_(std::move(text)), lines_(splitLines(*text_)),
      classNames_(job.plan.target.vendor->registerClasses) {
    classNames_.resize(peak_.size());
}

Result<Pressure::Ptr> Pressure::of(const Artifact& listing, const Job& job) {
    TRY(check(job));
    const Dialect& dialect = dialectOf(listing, job);
    Pressure pressure(job, std::make_shared<const std::string>(listing.text));
    pressure.registerBytes_ = dialect.registerBytes();
    TRY(pressure.analyze(Branches(listing.text, dialect).blocks(), dialect, [&](int line) -> Operands {
        std::vector<RegisterOperand> operands = dialect.registersIn(pressure.lines_[line]);
        if (std::ranges::any_of(operands, &RegisterOperand::isVirtual))
            pressure.basis_ = Basis::Virtual;
        return !operands.empty() || dialect.isInstruction(pressure.lines_[line])
                   ? Operands(std::move(operands))
                   : std::nullopt;
    }));
    return std::make_shared<const Pressure>(std::move(pressure));
}

Result<Pressure::Ptr> Pressure::of(const Trace& trace, const Change& version) {
    TRY(check(trace.job()));
    const Part& part = trace.timeline().parts()[version.part];
    const Dialect& dialect = *part.dialect;
    const bool isIr = &dialect == &llvmIr();
    if (trace.job().plan.target.takesShaders() && dialect.traits().isAssembly) {
        std::string text = TRY(trace.text(version));
        return of({.kind = toString(ListingKind::Isa), .text = std::move(text)}, trace.job());
    }
    if (version.layout == 0 || (!isIr && !dialect.traits().hasRegisters))
        return fail(version.layout == 0 ? "the function has no body at this step"
                                        : "pressure is not counted in " + dialect.title(),
                    "Select another step, or click a line of the assembly.");
    const std::shared_ptr<const Divergence> divergence = isIr ? TRY(Divergence::of(trace, version)) : nullptr;
    const Storage storage = TRY(Storage::of(trace, part.name));
    protocol::Layout layout = TRY(trace.layout(version));

    Pressure pressure(trace.job(), TRY(trace.sharedText(version)));
    pressure.basis_ = isIr                                                      ? Basis::Estimate
                      : trace.job().listings().front().kind == ListingKind::Ptx ? Basis::Virtual
                                                                                : Basis::Registers;
    pressure.registerBytes_ = storage.registerBytes;
    layout.lineIds.resize(pressure.lines_.size());
    TRY(pressure.analyze(layout.blocks, dialect, [&](int line) -> Operands {
        const std::string_view text = pressure.lines_[line];
        if (layout.lineIds[line] == 0 || !text.starts_with(' ') || dialect.isPseudo(text))
            return std::nullopt;
        std::vector<RegisterOperand> operands = dialect.registersIn(text);
        for (RegisterOperand& operand : operands)
            if (const Divergence::Value* value = isIr ? divergence->valueNamed(operand.file) : nullptr)
                storage.place(operand, value->facts);
        return operands;
    }));
    return std::make_shared<const Pressure>(std::move(pressure));
}

Result<> Pressure::analyze(const std::vector<protocol::Block>& blocks, const Dialect& dialect,
                           const Liveness::Reader& read) {
    std::vector<std::string_view> labels;
    labels.reserve(blocks.size());
    for (const protocol::Block& block : blocks)
        labels.push_back(block.firstLine < lines_.size() ? dialect.labelIn(lines_[block.firstLine]) : "");
    liveness_ = TRY(Liveness::of(blocks, labels, lineCount(), read));
    for (int line = 0; line < lineCount(); ++line) {
        const PerClass counts = at(line).value_or(PerClass());
        peakLine_ = counts.front() > peak_.front() ? line : peakLine_;
        std::ranges::transform(peak_, counts, peak_.begin(), std::ranges::max);
    }
    return {};
}

QString Pressure::textAt(int line) const {
    return line >= 0 && line < lineCount() ? toQString(lines_[line]).simplified() : QString();
}

std::optional<PerClass> Pressure::at(int line) const {
    std::optional<PerClass> counts = liveness_.bytesAt(line);
    if (counts)
        for (int& count : *counts)
            count = (count + registerBytes_ - 1) / registerBytes_;
    return counts;
}

std::vector<LiveValue> Pressure::liveAt(int line) const {
    std::vector<LiveValue> values;
    for (const Liveness::Value& value : liveness_.valuesAt(line)) {
        const QString first = value.file + QString::number(value.firstByte / registerBytes_);
        const QString last = value.file + QString::number(value.lastByte / registerBytes_);
        values.push_back({.name = value.isVirtual ? value.file
                                  : first == last ? first
                                                  : first + u'–' + last,
                          .registerClass = value.registerClass,
                          .registers = static_cast<double>(value.bytes) / registerBytes_,
                          .definition = value.definition,
                          .lastUse = value.lastUse});
    }
    // Of equal ones, that which stays longest is the likeliest to be worth a look.
    std::ranges::stable_sort(values, {}, [](const LiveValue& value) {
        return std::tuple(value.registerClass, -value.registers, value.definition - value.lastUse);
    });
    return values;
}

const QString& Pressure::nameOf(RegisterClass registerClass) const {
    return classNames_[static_cast<int>(registerClass)];
}

QString Pressure::describe(const PerClass& counts) const {
    QStringList phrases;
    for (int index = 0; index < std::ssize(counts); ++index)
        if (index == 0 || counts.at(index) > 0)
            phrases << QString::number(counts.at(index)) + (basis_ == Basis::Virtual ? " virtual " : " ") +
                           classNames_[index];
    return phrases.join(", ") + (basis_ == Basis::Estimate ? " (an estimate)" : "");
}

} // namespace irscope
