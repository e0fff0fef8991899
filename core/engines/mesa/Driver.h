// One build of RADV or ANV, and how it is made to compile for a device that is not there.
#pragma once

#include "core/support/Program.h"

namespace irscope::mesa {

class Driver {
public:
    explicit Driver(QString library) : library_(std::move(library)) {}

    /// The one that is installed, for "radv" or "anv".
    static Driver installed(const QString& name);
    /// Those in a file, or below a folder.
    static std::vector<Driver> at(const QString& path);

    const QString& library() const { return library_; }
    bool isRadv() const { return library_.section(u'/', -1).contains("radeon"); }
    QString name() const { return isRadv() ? "radv" : "anv"; }

    /// LLVM's name for a device of AMD.
    static QString processorOf(const QString& device);

    bool exists() const;
    /// Mesa's, such as "22.3.6". The error says what is missing.
    Result<QString> version() const;
    QStringList devices() const;

    struct Recipe {
        QStringList variables;
        QStringList dumping; ///< the further variables that make it dump
        QStringList loader;  ///< the words before the program, if the driver needs a C library of its own
    };

    /// `given` are the user's variables, which are merged in.
    Result<Recipe> recipeFor(const QString& device, const QStringList& given, bool usesLlvm = false) const;

    /// Compiles the pipeline that has been written to `folder`, with dumps.
    Result<Captured> compile(const Recipe& recipe, const QString& folder, const Limits& limits) const;

private:
    QString worker() const { return findOwnProgram("irscope-worker-" + name()); }
    QString beside(const char* file) const;
    int major() const;

    QString library_;
};

} // namespace irscope::mesa
