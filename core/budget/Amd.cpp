// The budget and the occupancy of a kernel for AMD. Every limit is the compiler's own answer to a probe.
#include "core/budget/AmdProbes.h"
#include "core/budget/Vendors.h"
#include "core/engines/Registry.h"

#include <QRegularExpression>

#include <set>

namespace irscope::budget {
namespace {

constexpr int kVectorGranule = 4; ///< all devices give out multiples of this
constexpr int kMostVectorRegisters = 256;
constexpr int kMostScalarRegisters = 102;
constexpr int kFewScalarRegisters = 40; ///< no device loses a wave to so few
constexpr int kLargestGroup = 1024;

/// The attributes that bear on a kernel's budget.
struct Attributes {
    std::map<QString, QString> values;
    bool requiresSize = false;

    static Result<Attributes> of(const Trace& trace, const Change* version) {
        static const QRegularExpression wanted(
            R"re("(target-features|amdgpu-(?:flat-work-group-size|waves-per-eu|num-[sv]gpr|agpr-alloc|no-agpr))"(?:="([\w,+.-]*)")?)re");
        Attributes attributes;
        if (version == nullptr)
            return attributes;
        const std::string header = TRY(trace.calls(*version)).header;
        const DefinitionLookup definitions = TRY(trace.definitionsAt(version->step));
        attributes.requiresSize = contains(header, "!reqd_work_group_size");
        for (const Reference reference : referencesIn(header))
            for (const QRegularExpressionMatch& match :
                 wanted.globalMatch(reference.sigil == '#' ? toQString(definitions(reference)) : QString()))
                attributes.values[match.captured(1)] = match.captured(2);
        return attributes;
    }

    QString valueOf(const char* key) const { return values.contains(key) ? values.at(key) : QString(); }

    QString text() const {
        QString all;
        for (const auto& [key, value] : values)
            all += u'"' + key + "\"=\"" + value + "\" ";
        return all;
    }

    /// Only what tells the size of a wave, for groups of at most `size`.
    Attributes forGroupsOf(int size) const {
        return {.values = {{"target-features", valueOf("target-features")},
                           {"amdgpu-flat-work-group-size", "1," + QString::number(size)}}};
    }
};

/// What one resource allows, and how much of it the kernel could have at a higher occupancy.
struct Limit {
    const char* limiter;
    QString resource;
    qlonglong used = 0;
    int occupancy = 0;
    qlonglong next = 0; ///< 0 if that is not known
    int nextOccupancy = 0;

    /// Takes a rung of a ladder that goes up in use.
    void consider(qlonglong amount, int waves, int reached) {
        occupancy = amount <= used || occupancy == 0 ? waves : occupancy;
        if (waves > reached && amount < used) {
            next = amount;
            nextOccupancy = waves;
        }
    }
};

class AmdKernel {
public:
    /// `given` are the attributes that the kernel came with, and `final` those that it was compiled with.
    AmdKernel(const Job& job, const Subject& subject, Attributes given, Attributes final)
        : job_(job), report_(subject.report), given_(std::move(given)), final_(std::move(final)),
          isJoint_(subject.listing.contains(".amdhsa_accum_offset")),
          occupancy_(static_cast<int>(report_.figure("occupancy").value_or(0))) {
        const int size = final_.valueOf("amdgpu-flat-work-group-size").section(u',', 1).toInt();
        groupSize_ = size > 0 ? size : kLargestGroup;
    }

    /// A new probe reads as zero, so call this again after `Probes::compile`, until no probe is new.
    void explain(Probes& probes) {
        const ProbeResult own = probes[{.attributes = final_.text()}];
        report_.figures["registerBudget"] = budgetOf(own);
        report_.figures["scalarRegisterBudget"] = own.scalarBudget;
        if (own.accumulationBudget > 0 && !isJoint_)
            report_.figures["accumulationRegisterBudget"] = own.accumulationBudget;
        report_.explanation = {explainBudget(budgetOf(own), budgetOf(probes[unbounded()]))};
        findLimiter(probes, own.occupancy);
        suggest(probes, budgetOf(own));
    }

private:
    Probe unbounded() const { return {.attributes = final_.forGroupsOf(64).text()}; }

    int budgetOf(const ProbeResult& result) const {
        return result.vectorBudget + (isJoint_ ? result.accumulationBudget : 0);
    }

    QString explainBudget(int budget, int most) const {
        const QString each =
            QString("each work-item %1 of the %2 vector registers that it could have").arg(budget).arg(most);
        if (budget == most)
            return QString("Each work-item may have all %1 vector registers.").arg(most);
        for (const char* key : {"amdgpu-num-vgpr", "amdgpu-waves-per-eu"})
            if (given_.values.contains(key))
                return QString("The kernel has %1=%2, and work-groups of up to %3. That leaves %4.")
                    .arg(key, given_.valueOf(key))
                    .arg(groupSize_)
                    .arg(each);
        return QString(final_.requiresSize           ? "The kernel requires work-groups of %1."
                       : groupSize_ == kLargestGroup ? "The kernel has no launch bound below the default, so "
                                                       "the compiler assumes a work-group size of %1."
                                                     : "The kernel's work-group size is at most %1.")
                   .arg(groupSize_) +
               " A whole group must fit on one compute unit, which leaves " + each + u'.';
    }

    std::array<Limit, 3> limitsOfResources(Probes& probes) const {
        const QString attributes = unbounded().attributes;
        const qlonglong vectors = report_.figure("registers").value_or(0);
        Limit vector{.limiter = "registers",
                     .resource = "vector registers",
                     .used = (vectors + kVectorGranule - 1) / kVectorGranule * kVectorGranule};
        for (int count = kVectorGranule; count <= kMostVectorRegisters; count += kVectorGranule)
            vector.consider(
                count,
                probes[{.attributes = attributes, .lastRegister = u'v' + QString::number(count - 1)}]
                    .occupancy,
                occupancy_);
        vector.occupancy = vectors > kMostVectorRegisters ? 1 : vector.occupancy;
        vector.used = vectors;

        const qlonglong scalars = report_.figure("scalarRegisters").value_or(0);
        Limit scalar{
            .limiter = "scalar-registers", .resource = "scalar registers", .used = scalars + scalars % 2};
        for (int count = kFewScalarRegisters; count <= kMostScalarRegisters; count += 2) {
            const ProbeResult& result =
                probes[{.attributes = attributes, .lastRegister = u's' + QString::number(count - 1)}];
            scalar.consider(result.scalarRegisters, result.occupancy, occupancy_);
        }
        scalar.used = scalars;

        Limit memory{.limiter = "local-memory",
                     .resource = "B of local memory",
                     .used = report_.figure("localMemoryBytes").value_or(0)};
        const auto occupancyWith = [&](qlonglong bytes) {
            return probes[{.attributes = final_.text(), .localMemoryBytes = static_cast<int>(bytes)}]
                .occupancy;
        };
        // One more group fits where the memory of a compute unit, in one of its sizes, divides evenly.
        std::set<qlonglong> sizes;
        for (const qlonglong whole : {64 << 10, 128 << 10, 160 << 10})
            for (int more = 1; more <= 4 && memory.used > 0 && occupancyWith(memory.used) == occupancy_;
                 ++more)
                sizes.insert(whole / (whole / memory.used + more));
        for (const qlonglong size : sizes)
            memory.consider(size, occupancyWith(size), occupancy_);
        memory.occupancy = occupancyWith(memory.used);
        return {vector, scalar, memory};
    }

    void findLimiter(Probes& probes, int byGroup) {
        const int most = probes[unbounded()].occupancy;
        const std::array<Limit, 3> limits = limitsOfResources(probes);
        report_.figures["maxOccupancy"] = most;
        report_.limiter.clear();
        if (occupancy_ != std::min(byGroup, std::ranges::min(limits, {}, &Limit::occupancy).occupancy)) {
            report_.explanation << "No single resource explains the occupancy that the compiler reports.";
            return;
        }
        const QString waves =
            QString("A SIMD unit holds %1 of its waves, of at most %2").arg(occupancy_).arg(most);
        QStringList needs;
        for (const Limit& limit : limits) {
            if (limit.occupancy != occupancy_ || occupancy_ == most ||
                (limit.limiter == limits.back().limiter && occupancy_ == byGroup))
                continue;
            report_.limiter = report_.limiter.isEmpty() ? limit.limiter : report_.limiter;
            needs << (limit.next == 0 ? "fewer " + limit.resource
                                      : QString("at most %1 %2 (%3 fewer) for %4 waves")
                                            .arg(limit.next)
                                            .arg(limit.resource)
                                            .arg(limit.used - limit.next)
                                            .arg(limit.nextOccupancy));
        }
        if (occupancy_ == byGroup && occupancy_ < most) {
            report_.limiter = report_.limiter.isEmpty() ? "work-group-size" : report_.limiter;
            needs << (given_.values.contains("amdgpu-waves-per-eu")
                          ? "another work-group size or amdgpu-waves-per-eu"
                          : "another work-group size");
        }
        report_.limiter = needs.empty() ? "none" : report_.limiter;
        report_.explanation << waves + (needs.empty()
                                            ? "."
                                            : ". The next level needs " + needs.join(", and ") + u'.');
    }

    void suggest(Probes& probes, int budget) {
        report_.experiments.clear();
        if (!report_.spills() || final_.requiresSize || !capabilitiesOf(job_).replays)
            return;
        std::set<int> budgets{budget};
        for (const int bound : {256, 512, 128}) {
            Attributes bounded = given_;
            bounded.values["amdgpu-flat-work-group-size"] = "1," + QString::number(bound);
            if (const int larger = bound < groupSize_ ? budgetOf(probes[{.attributes = bounded.text()}]) : 0;
                larger > budget && budgets.insert(larger).second)
                report_.experiments.push_back(withLaunchBound(job_, bound));
        }
    }

    const Job& job_;
    KernelReport& report_;
    Attributes given_;
    Attributes final_;
    bool isJoint_; ///< the AGPRs are a part of the VGPRs' file
    int occupancy_;
    int groupSize_ = 0;
};

/// A listing that comes alone tells only the largest work-group.
Result<Attributes> attributesInMetadata(std::string_view listing, const QString& kernel) {
    const QRegularExpression size(R"(\.max_flat_workgroup_size: +(\d+)\s+\.name: +'?)" +
                                  QRegularExpression::escape(kernel) + "'?\\s");
    Attributes attributes;
    if (const QRegularExpressionMatch match = size.match(toQString(textAfter(listing, "amdhsa.kernels:")));
        match.hasMatch())
        attributes.values["amdgpu-flat-work-group-size"] = "1," + match.captured(1);
    return attributes;
}

} // namespace

Result<> explainForAmd(const Trace& trace, std::span<const Subject> kernels, const std::stop_token& stop) {
    const Timeline& timeline = trace.timeline();
    std::vector<AmdKernel> all;
    for (const Subject& kernel : kernels) {
        const auto attributesAt = [&](int step) {
            return trace.job().input.format == Format::Listing
                       ? attributesInMetadata(trace.job().input.bytes, kernel.report.kernel)
                       : Attributes::of(trace,
                                        timeline.versionAt(PartKind::Function, kernel.report.kernel, step));
        };
        Attributes given = TRY(attributesAt(timeline.lastInputStep()));
        all.emplace_back(trace.job(), kernel, std::move(given),
                         TRY(attributesAt(timeline.lastRecordedStep())));
    }
    // Each round learns which probes it needs, and the last needs no new one.
    Probes probes(trace.job(), stop);
    Result<bool> hasNews = true;
    for (; hasNews.value_or(false); hasNews = probes.compile())
        for (AmdKernel& kernel : all)
            kernel.explain(probes);
    if (hasNews)
        return {};
    for (const Subject& kernel : kernels) {
        std::erase_if(kernel.report.figures, [](const auto& figure) {
            return figure.first.endsWith("Budget") || figure.first == "maxOccupancy";
        });
        kernel.report.limiter.clear();
        kernel.report.experiments.clear();
    }
    return fail(hasNews.error());
}

} // namespace irscope::budget
