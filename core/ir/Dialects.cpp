#include "core/ir/Dialects.h"

#include "core/ir/assembly/Assembly.h"
#include "core/support/Files.h"

#include <QStringList>
#include <map>
#include <mutex>

namespace irscope {
namespace {

class PlainText final : public Dialect {
public:
    explicit PlainText(const QString& id) : Dialect(id, id, {.spelling = {}, .movesShowInText = false}) {}

    std::string stylesOf(std::string_view line) const override {
        return std::string(line.size(), static_cast<char>(Style::Plain)); // NOLINT(*-braced-init-list)
    }
};

class DialectRegistry {
public:
    static DialectRegistry& instance() {
        static DialectRegistry registry;
        return registry;
    }

    const Dialect& find(const QString& id) {
        const std::scoped_lock lock(mutex_);
        if (!byId_.contains(id))
            own(std::make_unique<PlainText>(id));
        return *byId_[id];
    }

    void add(std::unique_ptr<Dialect> dialect) {
        const std::scoped_lock lock(mutex_);
        own(std::move(dialect));
    }

private:
    DialectRegistry() {
        for (const Dialect* dialect : {&llvmIr(), &mir(), &sourceCode(), &python(), &plainText()})
            byId_[dialect->id()] = dialect;
        own(makeAmdgpuDialect());
        own(makePtxDialect());
        own(makeSassDialect());
        own(makeSpirvDialect());
        for (const auto make : {makeIntelDialects, makeMlirDialects, makeShaderDialects})
            for (std::unique_ptr<Dialect>& dialect : make())
                own(std::move(dialect));
    }

    void own(std::unique_ptr<Dialect> dialect) {
        byId_[dialect->id()] = dialect.get();
        owned_.push_back(std::move(dialect));
    }

    std::mutex mutex_;
    std::map<QString, const Dialect*> byId_;
    std::vector<std::unique_ptr<Dialect>> owned_;
};

} // namespace

const Dialect& plainText() {
    static const PlainText dialect("text");
    return dialect;
}

const Dialect& spirv() {
    return dialectNamed("spirv");
}

const Dialect& dialectNamed(const QString& id) {
    return DialectRegistry::instance().find(id);
}

void registerDialect(std::unique_ptr<Dialect> dialect) {
    DialectRegistry::instance().add(std::move(dialect));
}

const Dialect& dialectOfFile(const QString& path) {
    if (suffixOf(path) == "spvasm" || suffixOf(path) == "spv")
        return spirv();
    if (suffixOf(path) == "py")
        return python();
    static const QStringList sources{"cl",   "hip",  "cu",   "cuh",  "c",    "cc",   "cpp",  "cxx",
                                     "h",    "hh",   "hpp",  "inc",  "inl",  "glsl", "hlsl", "vert",
                                     "tesc", "tese", "geom", "task", "mesh", "frag", "comp"};
    return sources.contains(suffixOf(path)) ? sourceCode() : llvmIr();
}

const Dialect& dialectOfModule(std::string_view module) {
    return module.starts_with("--- |") ? mir() : llvmIr();
}

} // namespace irscope
