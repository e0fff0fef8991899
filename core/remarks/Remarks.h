// The compiler's remarks and warnings over a whole run, with repeats folded and the most telling first.
#pragma once

#include "core/analysis/SourceLocation.h"
#include "core/ir/names/ShortNames.h"
#include "core/replay/Fact.h"

namespace irscope {

struct Remark {
    enum class Kind : std::uint8_t { Error, Warning, Missed, Analysis, Passed };

    Kind kind = Kind::Passed;
    int step = 0; ///< the first that made it
    QString pass;
    QString function; ///< empty if it is not known
    std::optional<SourceLocation> location;
    QString message;
    int count = 1;

    /// "loops.hip:6:3"; empty without a location.
    QString place() const;
    /// With short names in place of mangled ones.
    QString readableMessage(const ShortNames& names) const;
};

/// The words of `remarks --kind`, in the order of the enumerators.
const QStringList& remarkKinds();

/// A recording has no analysis remarks, and no source lines unless it has debug info. This fact is the
/// remarks of a compilation that has both.
class FullRemarks final : public Fact {
public:
    QString key() const override { return "remarks"; }
    QString offer() const override;
    QString activity() const override;

private:
    bool isMissingFrom(const Trace& trace) const override;
    Result<> replay(const Trace& trace, const ReplayOptions& options,
                    std::vector<Artifact>& fetched) const override;
};

/// Those of `FullRemarks` if the trace has that, and else the recorded ones.
Result<std::vector<Remark>> remarksOf(const Trace& trace, const std::stop_token& stop = {});

struct RemarkFilter {
    std::optional<Remark::Kind> kind;
    QString pass;          ///< a part of its name
    QStringList functions; ///< with none, any

    bool accepts(const Remark& remark) const;
    bool operator==(const RemarkFilter&) const = default;
};

} // namespace irscope
