// Makes MLIR's prints comparable. Each print numbers its aliases anew, and a print of a function spells them
// out.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace irscope::mlir {

struct Print {
    std::string aliases;   ///< the lines that define them
    std::string operation; ///< empty if the text has none, or ends inside it
};

/// Reads one print after another. An alias keeps its name for as long as it stands for the same. A location
/// is written out, as the innermost place in a file: `loc("k.py":7:22)`.
class Prints {
public:
    /// Other output around the print is passed over. Unless `takesAll`, so are operations after the first.
    Print read(std::string_view text, bool takesAll = false);

private:
    std::string lastingNameOf(std::string_view name, const std::string& body);

    std::map<std::string, std::string> namesByBody_;
    std::set<std::string> takenNames_;
    std::vector<std::pair<std::string, std::string>>
        latest_; ///< the names and bodies of the last print that had any
};

/// The `@name` that the first line of an operation defines, without the `@`. Empty if there is none.
std::string_view symbolDefinedBy(std::string_view line);

} // namespace irscope::mlir
