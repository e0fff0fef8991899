// A line for `clang -cc1`, which is what clang's driver makes of a command for each device.
#pragma once

#include "core/protocol/Request.h"

#include <QStringList>

namespace irscope {

class Cc1Line {
public:
    /// The program, `-cc1`, the flags, and at the end `-x LANGUAGE SOURCE`.
    explicit Cc1Line(QStringList words) : words_(std::move(words)) {}

    const QStringList& words() const { return words_; }
    QString program() const { return words_.value(0); }
    QStringList arguments() const { return words_.mid(1); }
    QString source() const { return words_.value(words_.size() - 1); }
    /// "hip", "cuda" or "cl"
    QString language() const { return valueOf("-x"); }
    QString triple() const { return valueOf("-triple"); }
    /// With the features of AMD's target ids, as in gfx90a:xnack-.
    QString device() const;
    /// For LLVM's -mattr.
    QString features() const { return valuesOf("-target-feature").join(u','); }
    /// "O0" to "O3", "Os" or "Oz"
    QString level() const;
    QStringList plugins() const;

    /// If not, it leaves IR, as for link-time optimisation.
    bool makesCode() const;
    bool runsPasses() const { return !words_.contains("-disable-llvm-passes"); }
    /// The first flag for which clang adds passes of its own, as for a sanitizer; empty if there is none.
    QString flagWithOwnPasses() const;

    protocol::ClangPipeline pipeline() const;
    /// What `opt` and `llc` have to be told, to be set up as clang sets LLVM up.
    QStringList llvmOptions() const;

    /// Without its action, and without all that names a file to write.
    Cc1Line withoutOutputs() const;
    /// Without all that finds headers, for a source that has them written out.
    Cc1Line withoutHeaders() const;
    Cc1Line with(const QStringList& flags) const;
    Cc1Line without(const QString& flag) const;
    Cc1Line withSource(const QString& path) const;

private:
    QStringList valuesOf(const QString& flag) const;
    /// Of the last such flag.
    QString valueOf(const QString& flag) const;
    /// What follows the prefix in each word that has it.
    QStringList suffixesOf(const QString& prefix) const;
    /// By the last of the two flags.
    bool isOn(const QString& flag, const QString& opposite, bool otherwise) const;
    /// Both are patterns of whole words. A flag that matches `withValue` takes the next word along.
    Cc1Line withoutFlags(const char* alone, const char* withValue) const;

    QStringList words_;
};

} // namespace irscope
