// The state of the paths that a program was built from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heddle::cli {

class Manifest {
 public:
  struct State {
    std::string
        stamp;  ///< the status of the file, or of an absent one's folder; empty if that proves nothing
    std::string content;  ///< the hash, or a word for what is there instead of a file

    bool operator==(const State&) const = default;
  };

  /// Damaged text gives a manifest with a digest of its own, and so only a cache miss.
  static Manifest parse(std::string_view text);
  std::string text() const;

  /// The path need not exist. Its state is unknown until the next refresh.
  void add(std::string path);

  /// Looks at every path, and reads the files whose size, times or inode have changed. Returns whether
  /// that changed the text.
  bool refresh();

  std::vector<std::string> paths() const;

  /// A hash of the paths and their contents.
  std::string digest() const;

 private:
  struct Entry {
    std::string path;
    State state;
  };

  std::vector<Entry> entries_;
};

}  // namespace heddle::cli
