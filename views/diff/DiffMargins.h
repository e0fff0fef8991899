// The facts beside each line of a diff: blame, pressure, divergence, and a work-item's values.
#pragma once

#include "core/diff/Comparison.h"
#include "core/divergence/Divergence.h"
#include "core/pressure/Pressure.h"
#include "core/validate/WorkItemValues.h"
#include "views/diff/DiffEditor.h"

namespace irscope {

class DiffMargins {
public:
    struct Wanted {
        bool blame = false;
        bool pressure = false;
        bool divergence = false;
        std::shared_ptr<const validate::WorkItemValues> values;

        /// In characters.
        int width() const;
        bool operator==(const Wanted&) const = default;
    };

    /// Blame reads a function's whole history, and pressure is slow in a long one. `Quick` leaves those
    /// empty.
    enum class Effort : std::uint8_t { Quick, Full };

    /// It starts no replay. A side whose facts the trace lacks has an empty margin.
    static Result<DiffMargins> of(const Trace& trace, std::span<const Section> sections, const Wanted& wanted,
                                  Effort effort, const std::stop_token& stop);

    bool isComplete() const { return isComplete_; }

    DiffEditor::Notes notes(const Trace& trace) const;

    /// In the text after the step. Nothing if the diff has no pressure of that function.
    std::optional<int> peakLineOf(const QString& function) const;

private:
    struct OfSection {
        QString function;
        std::array<std::vector<int>, 2> blame; ///< by side and line
        std::array<Pressure::Ptr, 2> pressure;
        PerClass scale{};
        std::array<std::shared_ptr<const Divergence>, 2> divergence;
        std::array<const validate::FunctionValues*, 2> values{}; ///< they belong to `wanted_`
    };

    static Result<> annotate(OfSection& own, Side side, const Trace& trace, const Subject& subject,
                             const Wanted& wanted, const std::stop_token& stop);

    Wanted wanted_;
    bool isComplete_ = true;
    QStringList passLabels_; ///< for blame
    std::shared_ptr<std::vector<OfSection>> sections_ = std::make_shared<std::vector<OfSection>>();
};

} // namespace irscope
