// Takes the elements out of one of LLVM's lists for a moment, in constant time, so that a printer skips them.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/simple_ilist.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

namespace irscope::worker {

/// Only the links at the two ends change. The elements keep their parent and their names.
template <typename OwningList>
class Concealed {
    template <typename Links, typename Traits>
    static Links linksOf(const llvm::iplist_impl<Links, Traits>&);

public:
    using List = decltype(linksOf(std::declval<OwningList>()));

    Concealed(List::iterator begin, List::iterator end) : end_(end) {
        held_.splice(held_.end(), held_, begin, end);
    }
    Concealed(const Concealed&) = delete;
    Concealed& operator=(const Concealed&) = delete;
    ~Concealed() { held_.splice(end_, held_, held_.begin(), held_.end()); }

private:
    List held_;
    List::iterator end_;
};

/// Gives what `print` writes of one value of the module.
///
/// Each time that LLVM prints a value, it first gathers the comdats of all globals, which would make the time
/// of a recording grow with the square of the module. Only the number of an unnamed type needs the globals.
inline llvm::SmallString<256> printAlone(const llvm::Module& module,
                                         llvm::function_ref<void(llvm::raw_ostream&)> print) {
    llvm::SmallString<256> text;
    llvm::raw_svector_ostream out(text);
    {
        auto& lists = const_cast<llvm::Module&>(module);
        const Concealed<llvm::Module::FunctionListType> functions(lists.begin(), lists.end());
        const Concealed<llvm::Module::GlobalListType> variables(lists.global_begin(), lists.global_end());
        print(out);
    }
    if (text.str().contains("%\"type 0x")) {
        text.clear();
        print(out);
    }
    return text;
}

} // namespace irscope::worker
