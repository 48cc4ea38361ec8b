-- A CSV table whose location names one file of a folder that holds others.
SHELL mkdir t && printf '1,a\n' > t/one.csv && printf '2,b\n' > t/other.csv;
CREATE TABLE ${t} (id INT, name STRING) USING csv LOCATION '${dir}/t/one.csv';
