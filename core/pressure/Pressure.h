// The register pressure of one function at each line: in its assembly, its machine code, or its IR.
#pragma once

#include "core/pressure/Liveness.h"
#include "core/trace/Trace.h"

namespace irscope {

struct LiveValue {
    QString name; ///< "%sum", or "v4–v7"
    RegisterClass registerClass = RegisterClass::Vector;
    double registers = 0; ///< a part of one of Intel's may be enough
    int definition = -1;  ///< a line; -1 for what the function is given
    int lastUse = -1;     ///< -1 for a result that nothing reads
};

class Pressure {
public:
    using Ptr = std::shared_ptr<const Pressure>;

    enum class Basis : std::uint8_t {
        Registers,
        Virtual,  ///< a closed assembler gives out the real registers
        Estimate, ///< from IR, whose instructions are still to be selected and scheduled
    };

    /// Whether pressure is counted for the job's target at all. The error says why not.
    static Result<> check(const Job& job);

    /// Of one of `listingsByKernel`.
    static Result<Ptr> of(const Artifact& listing, const Job& job);

    /// Of machine code, or of IR, which needs the fact `Uniformity`. The error says why a version has none.
    static Result<Ptr> of(const Trace& trace, const Change& version);

    Basis basis() const { return basis_; }
    int lineCount() const { return static_cast<int>(lines_.size()); }
    QString textAt(int line) const;

    /// In registers. Nothing for a line that is no instruction.
    std::optional<PerClass> at(int line) const;

    /// Each class may have its peak at another line. `peakLine` is the first with that of the vector
    /// registers.
    const PerClass& peak() const { return peak_; }
    int peakLine() const { return peakLine_; }

    /// By class, and the largest first.
    std::vector<LiveValue> liveAt(int line) const;

    const QString& nameOf(RegisterClass registerClass) const;
    /// "128 VGPRs, 24 SGPRs", with the word for an estimate or for virtual registers.
    QString describe(const PerClass& counts) const;

private:
    Pressure(const Job& job, SharedBytes text);

    Result<> analyze(const std::vector<protocol::Block>& blocks, const Dialect& dialect,
                     const Liveness::Reader& read);

    SharedBytes text_;
    std::vector<std::string_view> lines_;
    QStringList classNames_;
    Basis basis_ = Basis::Registers;
    int registerBytes_ = 4;
    Liveness liveness_;
    PerClass peak_{};
    int peakLine_ = 0;
};

} // namespace irscope
