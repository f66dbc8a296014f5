#include "app/program.hpp"

int main(int argc, char** argv) { return limen::run_program(argc, argv); }
