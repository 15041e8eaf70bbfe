# Puts a report's frame, style and scripts together as one C++ string, web_page().

find_path(DYGRAPHS_DIR dygraph.min.js PATH_SUFFIXES share/javascript/dygraphs REQUIRED
  DOC "The folder of dygraphs 2, the chart library of reports")

function(trajudge_embed_web_page target)
  set(web ${PROJECT_SOURCE_DIR}/src/report/web)
  set(HTML_files ${web}/frame.html)
  set(STYLE_files ${DYGRAPHS_DIR}/dygraph.css ${web}/page.css)
  set(LIBRARY_files ${DYGRAPHS_DIR}/dygraph.min.js)
  set(SCRIPT_files elements colours link chart drawing camera map listing player page)
  list(TRANSFORM SCRIPT_files REPLACE "(.+)" "${web}/\\1.js")
  foreach(part HTML STYLE LIBRARY SCRIPT)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${${part}_files})
    foreach(file IN LISTS ${part}_files)
      file(READ ${file} text)
      # A browser's tools would ask for the source map.
      string(REGEX REPLACE "/[/*]# sourceMappingURL=[^\n]*" "" text "${text}")
      string(APPEND ${part} "${text}")
    endforeach()
  endforeach()
  string(CONFIGURE "${HTML}" PAGE @ONLY)
  configure_file(${web}/web_page.cpp.in web_page.cpp @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/web_page.cpp)
endfunction()
