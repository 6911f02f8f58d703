//: sdkFindFilePath
/* The caller frees the result. */
inline char* sdkFindFilePath(const char* name, const char* program) {
  const std::string path = program ? program : "";
  const std::string beside = path.substr(0, path.find_last_of("/\\") + 1);
  const std::string folders[] = {"./", "./data/", "../", "../data/", beside, beside + "data/"};
  for (const std::string& folder : folders) {
    const std::string file = folder + name;
    if (std::ifstream(file.c_str())) {
      return strcpy(static_cast<char*>(malloc(file.size() + 1)), file.c_str());
    }
  }
  return NULL;
}

//: cutFindFilePath
#define cutFindFilePath sdkFindFilePath

//: sdkWriteFile
/* Numbers as text, after a comment line with the tolerance. */
template <class Value, class Epsilon>
bool sdkWriteFile(const char* path, const Value* values, unsigned count, Epsilon epsilon, bool,
                  bool append = false) {
  std::ofstream file(path, append ? std::ios::app : std::ios::out);
  file << "# " << epsilon << '\n';
  for (unsigned position = 0; position < count; ++position) {
    file << values[position] << ' ';
  }
  return (file << std::endl).good();
}

//: sdkLoadPGM sdkSavePGM
/* Pixels run from 0 to 255 in bytes, and from 0 to 1 in floats. */
inline float cuready_white(const float*) {
  return 255;
}
inline float cuready_white(const unsigned char*) {
  return 1;
}

/* Allocates with malloc if `*pixels` is null. */
template <class Pixel>
bool sdkLoadPGM(const char* path, Pixel** pixels, unsigned* columns, unsigned* rows) {
  std::ifstream file(path, std::ios::binary);
  std::string word;
  unsigned brightest = 0;
  unsigned* const fields[] = {columns, rows, &brightest};
  if (!(file >> word) || word != "P5") {
    return false;
  }
  for (unsigned* field : fields) {
    while ((file >> std::ws).peek() == '#') {
      std::getline(file, word);
    }
    file >> *field;
  }
  if (!file.ignore() || brightest > 255) {
    return false;
  }
  const size_t count = static_cast<size_t>(*columns) * *rows;
  *pixels = *pixels ? *pixels : static_cast<Pixel*>(malloc(count * sizeof(Pixel)));
  for (size_t position = 0; position < count; ++position) {
    (*pixels)[position] = static_cast<Pixel>(file.get() / cuready_white(*pixels));
  }
  return file.good();
}

template <class Pixel>
bool sdkSavePGM(const char* path, const Pixel* pixels, unsigned columns, unsigned rows) {
  std::ofstream file(path, std::ios::binary);
  file << "P5\n" << columns << '\n' << rows << "\n255\n";
  for (size_t position = 0; position < static_cast<size_t>(columns) * rows; ++position) {
    file.put(static_cast<char>(static_cast<int>(pixels[position] * cuready_white(pixels))));
  }
  return file.flush().good();
}
