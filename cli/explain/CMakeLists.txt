tessera_component(explain
  SOURCES cover.cpp lone_tree.cpp picture.cpp subjects.cpp text.cpp typed_tree.cpp why_not.cpp
  USES tessera_described tessera_driver)
