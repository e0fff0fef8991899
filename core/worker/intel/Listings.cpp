#include "core/worker/intel/Listings.h"

#include "core/worker/intel/ProgramBinary.h"
#include "core/worker/intel/TrueModule.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <map>

namespace irscope::worker {
namespace {

namespace fs = std::filesystem;
using protocol::ListingKind;

bool wantsOnlyListings = false;

fs::path dumpFolder(const protocol::Request& request) {
    return fs::path(request.scratchFolder) / "dumps";
}

std::string readFile(const fs::path& path) {
    const auto file = llvm::MemoryBuffer::getFile(path.string());
    const std::string text = file ? (*file)->getBuffer().str() : std::string();
    return text.empty() || text.ends_with('\n') ? text
                                                : text + '\n'; // listings are printed one after another
}

/// One try at compiling a kernel, known from a name like OCL_asm<hash>_1_simd8_entry_0003.asm.
struct Attempt {
    fs::path file;
    std::string kernel;
    std::string assembly;
    unsigned retry = 0;
    unsigned width = 0;
    unsigned entry = 0;

    explicit Attempt(const fs::path& path) : file(path), assembly(readFile(path)) {
        kernel = llvm::StringRef(assembly).split("//.kernel ").second.split('\n').first.trim().str();
        const std::string name = path.filename().string();
        llvm::SmallVector<llvm::StringRef> match;
        if (llvm::Regex("^OCL_asm[0-9a-f]+(_([0-9]+))?_simd([0-9]+)_entry_([0-9]+)").match(name, &match)) {
            match[2].getAsInteger(10, retry);
            match[3].getAsInteger(10, width);
            match[4].getAsInteger(10, entry);
        }
    }

    /// A retry replaces the first try, and of the widths that compile IGC keeps the widest.
    bool replaces(const Attempt& other) const {
        return std::tie(retry, width) > std::tie(other.retry, other.width);
    }
};

/// In the order of the first tries, which is that of the module.
std::vector<Attempt> finalAttempts(const fs::path& folder) {
    std::vector<Attempt> attempts;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (entry.path().extension() == ".asm")
            attempts.emplace_back(entry.path());
    std::ranges::sort(attempts, {}, [](const Attempt& attempt) {
        return std::tie(attempt.retry, attempt.entry, attempt.file);
    });

    std::vector<Attempt> kept;
    std::map<std::string, std::size_t> placeOf;
    for (Attempt& attempt : attempts) {
        const auto [place, isNew] = placeOf.try_emplace(attempt.kernel, kept.size());
        if (isNew)
            kept.push_back(std::move(attempt));
        else if (attempt.replaces(kept[place->second]))
            kept[place->second] = std::move(attempt);
    }
    return kept;
}

std::string programBinaryIn(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (entry.path().extension() == ".bin")
            return readFile(entry.path());
    return {};
}

} // namespace

void askForListings(const protocol::Request& request) {
    std::error_code ignored;
    fs::create_directory(dumpFolder(request), ignored);
    setenv("IGC_DumpToCustomDir", dumpFolder(request).c_str(), 1);
    if (TrueModule::isWantedBy(request) || request.passes) {
        setenv("IGC_DumpLLVMIR", "1", 1); // see TrueModule.h
        setenv("IGC_ShowFullVectorsInShaderDumps", "1", 1);
        return;
    }
    // Full dumps slow the compiler down, but vISA, and anything from the vector compiler, comes no other
    // way.
    wantsOnlyListings = request.task == protocol::Task::DumpVisa;
    const bool fullDumps = request.task == protocol::Task::DumpVisa || request.vectorCompiler;
    setenv(fullDumps ? "IGC_ShaderDumpEnable" : "IGC_EnableVISAOutput", "1", 1);
}

bool skipsDumpsOfModules() {
    return wantsOnlyListings;
}

void sendListings(Channel& channel) {
    const auto localMemory = localMemoryOfKernels(programBinaryIn(channel.request().scratchFolder));
    for (const Attempt& attempt : finalAttempts(dumpFolder(channel.request()))) {
        const auto send = [&](ListingKind kind, std::string text) {
            if (!text.empty())
                channel.send(
                    protocol::Listing{.kind = kind, .kernel = attempt.kernel, .text = std::move(text)});
        };
        send(ListingKind::Isa, attempt.assembly);
        std::string figures = attempt.width > 0 ? "simdWidth " + std::to_string(attempt.width) + '\n' : "";
        if (const auto bytes = localMemory.find(attempt.kernel); bytes != localMemory.end())
            figures += "localMemoryBytes " + std::to_string(bytes->second) + '\n';
        send(ListingKind::Figures, figures);
        send(ListingKind::Visa, readFile(fs::path(attempt.file).replace_extension(".visaasm")));
        send(ListingKind::VisaIr, readFile(fs::path(attempt.file).replace_extension(".visa.ll")));
    }
}

} // namespace irscope::worker
