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

//: sdkReadFile
/* Reads what sdkWriteFile wrote. Allocates with malloc if `*values` is null. */
template <class Value>
bool sdkReadFile(const char* path, Value** values, unsigned* count, bool = false) {
  std::ifstream file(path);
  std::vector<Value> numbers;
  std::string comment;
  while ((file >> std::ws).peek() == '#') {
    std::getline(file, comment);
  }
  for (double number = 0; file >> number;) {
    numbers.push_back(static_cast<Value>(number));
  }
  if (!file.is_open() || (*values && *count != numbers.size())) {
    return false;
  }
  *count = static_cast<unsigned>(numbers.size());
  *values = *values ? *values : static_cast<Value*>(malloc(*count * sizeof(Value)));
  std::copy(numbers.begin(), numbers.end(), *values);
  return true;
}

//: cutReadFilef cutReadFilei
#define cutReadFilef sdkReadFile
#define cutReadFilei sdkReadFile

//: cutWriteFilef
#define cutWriteFilef(path, values, count, epsilon, ...) \
  sdkWriteFile(path, values, count, epsilon, false)

//: cuready_load_image cuready_save_image
/* Pixels run from 0 to 255 in bytes, and from 0 to 1 in floats. */
inline float cuready_white(const float*) {
  return 255;
}
inline float cuready_white(const unsigned char*) {
  return 1;
}

/* Reads a binary PGM into one channel, or a PPM into three or four, of which the fourth is 0.
 * Allocates with malloc if `*pixels` is null. */
template <class Pixel>
bool cuready_load_image(const char* path, Pixel** pixels, unsigned* columns, unsigned* rows,
                        size_t channels) {
  std::ifstream file(path, std::ios::binary);
  std::string word;
  unsigned brightest = 0;
  unsigned* const fields[] = {columns, rows, &brightest};
  if (!(file >> word) || word != (channels == 1 ? "P5" : "P6")) {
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
  const size_t count = channels * *columns * *rows;
  *pixels = *pixels ? *pixels : static_cast<Pixel*>(malloc(count * sizeof(Pixel)));
  for (size_t position = 0; position < count; ++position) {
    const int byte = position % channels == 3 ? 0 : file.get();
    (*pixels)[position] = static_cast<Pixel>(byte / cuready_white(*pixels));
  }
  return file.good();
}

template <class Pixel>
bool cuready_save_image(const char* path, const Pixel* pixels, unsigned columns, unsigned rows,
                        size_t channels) {
  std::ofstream file(path, std::ios::binary);
  file << (channels == 1 ? "P5\n" : "P6\n") << columns << ' ' << rows << "\n255\n";
  for (size_t position = 0; position < channels * columns * rows; ++position) {
    if (position % channels != 3) {
      file.put(static_cast<char>(static_cast<int>(pixels[position] * cuready_white(pixels))));
    }
  }
  return file.flush().good();
}

//: sdkLoadPGM sdkSavePGM
template <class Pixel>
bool sdkLoadPGM(const char* path, Pixel** pixels, unsigned* columns, unsigned* rows) {
  return cuready_load_image(path, pixels, columns, rows, 1);
}
template <class Pixel>
bool sdkSavePGM(const char* path, const Pixel* pixels, unsigned columns, unsigned rows) {
  return cuready_save_image(path, pixels, columns, rows, 1);
}

//: sdkLoadPPMub sdkLoadPPM4ub sdkLoadPPM4 sdkSavePPM4ub cutSavePPMub
/* The loader of four channels allocates whatever the pointer held. */
#define sdkLoadPPMub(path, pixels, columns, rows) cuready_load_image(path, pixels, columns, rows, 3)
#define cutSavePPMub(path, pixels, columns, rows) cuready_save_image(path, pixels, columns, rows, 3)
#define sdkLoadPPM4(path, pixels, columns, rows) \
  (*(pixels) = NULL, cuready_load_image(path, pixels, columns, rows, 4))
#define sdkSavePPM4ub(path, pixels, columns, rows) \
  cuready_save_image(path, pixels, columns, rows, 4)
#define sdkLoadPPM4ub sdkLoadPPM4

//: cutLoadPGMf cutLoadPGMub cutSavePGMf cutSavePGMub
#define cutLoadPGMf sdkLoadPGM
#define cutLoadPGMub sdkLoadPGM
#define cutSavePGMf sdkSavePGM
#define cutSavePGMub sdkSavePGM

//: cutLoadPPMub cutLoadPPM4ub cutSavePPM4ub
#define cutLoadPPMub sdkLoadPPMub
#define cutLoadPPM4ub sdkLoadPPM4
#define cutSavePPM4ub sdkSavePPM4ub
